package cpu

// isothermal has T′ = 0, and so leaves the row of T in the Jacobian empty.
type isothermal struct{ emptyTerm }

func (t *isothermal) addRates(f []vec, j *structure) { f[j.reacting] = vec{} }
