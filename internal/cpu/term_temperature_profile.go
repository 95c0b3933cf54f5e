package cpu

import "github.com/exp4/exp4/internal/cpu/lanes"

// temperatureProfile has T follow straight segments, and so leaves its row in the Jacobian empty.
type temperatureProfile struct{ emptyTerm }

// follow keeps the steps' errors in T from adding up.
func (t *temperatureProfile) follow(l int, time float64, y []vec) {
	y[t.Species][l], _, _ = t.segment[l].At(time - t.segment[l].Start)
}

func (t *temperatureProfile) addRates(f []vec, j *structure) {
	for l := range lanes.Width {
		f[j.reacting][l] = t.segment[l].C[1]
	}
}
