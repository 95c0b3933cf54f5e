package cpu

import (
	"math"

	"github.com/exp4/exp4/internal/kinetics"
	"github.com/exp4/exp4/internal/lanes"
)

// drive is what multiplies a row's k: q = k·(forward − reverse).
type drive struct {
	forward, reverse vec // reverse includes 1/Kc
	byDensity        vec // the derivative of their difference by ln ρ
	energy           vec // Δu/RT, which is −T·d ln(1/Kc)/dT
}

// inverseKc is that of a reversible row, short of overflow.
func (c *chemistry) inverseKc(row *kinetics.Row) vec {
	made, used := product(c.affinity, &row.Products), product(c.inverseAffinity, &row.Reactants)
	root := lanes.Mul(&made, &used)
	if extra := c.powerLawOf(row); extra != nil {
		for _, term := range kinetics.Select(c.Terms, extra.Net) {
			for l := range root {
				root[l] *= math.Pow(c.affinity[term.Index][l], term.Value)
			}
		}
	}
	for l, x := range root {
		if x > kinetics.LargestRoot {
			x = kinetics.LargestRoot
		}
		root[l] = (x * x) * (x * x)
	}
	return root
}

func (c *chemistry) powerLawOf(row *kinetics.Row) *kinetics.Extra {
	if row.Extra != kinetics.NoExtra && c.Extras[row.Extra].PowerLaw != 0 {
		return &c.Extras[row.Extra]
	}
	return nil
}

// massAction turns k into q for a row whose molecules fit its slots.
func (c *chemistry) massAction(i int, derivatives bool) {
	row := &c.Rows[i]
	var d drive
	forwardGate, reverseGate := lanes.Splat(1), vec{}
	d.forward = c.collide(&row.Reactants, &forwardGate)
	if row.Reversible != 0 {
		reverseGate = c.inverseKc(row)
		d.reverse = c.collide(&row.Products, &reverseGate)
	}
	if derivatives {
		reactants, products := c.molecules(&row.Reactants), c.molecules(&row.Products)
		partials := kinetics.Select(c.partials, c.Partials(i))
		colliders := len(partials) - reactants - products
		for l, k := range &c.value[i] {
			forwardGate[l], reverseGate[l] = k*forwardGate[l], -k*reverseGate[l]
			d.byDensity[l] = float64(reactants)*d.forward[l] - float64(products)*d.reverse[l]
			for s := range kinetics.Slots {
				d.energy[l] += c.energy[row.Products[s]][l] - c.energy[row.Reactants[s]][l]
			}
		}
		c.differentiate(partials[colliders:][:reactants], &row.Reactants, &forwardGate)
		c.differentiate(partials[colliders+reactants:], &row.Products, &reverseGate)
		c.chain(i, &d, partials[:colliders])
	}
	for l := range d.forward {
		c.value[i][l] *= d.forward[l] - d.reverse[l]
	}
}

func product(x []vec, slots *[kinetics.Slots]uint16) (p vec) {
	a, b, c := &x[slots[0]], &x[slots[1]], &x[slots[2]]
	for l := range p {
		p[l] = a[l] * b[l] * c[l]
	}
	return p
}

// collide is gate·∏ C. It shuts the gate on two negative concentrations, whose
// positive product would drive both further down.
func (c *chemistry) collide(slots *[kinetics.Slots]uint16, gate *vec) (p vec) {
	x, y, z := &c.concentration[slots[0]], &c.concentration[slots[1]], &c.concentration[slots[2]]
	for l := range p {
		a, b, c := math.Float64bits(x[l]), math.Float64bits(y[l]), math.Float64bits(z[l])
		if int64(a&b|c&(a|b)) < 0 {
			gate[l] = 0
		}
		p[l] = x[l] * y[l] * z[l] * gate[l]
	}
	return p
}

func (c *chemistry) molecules(slots *[kinetics.Slots]uint16) (n int) {
	for n < kinetics.Slots && int(slots[n]) != c.Species {
		n++
	}
	return n
}

func (c *chemistry) differentiate(partials []vec, slots *[kinetics.Slots]uint16, factor *vec) {
	for s := range partials {
		others := lanes.Mul(&c.concentration[slots[(s+1)%3]], &c.concentration[slots[(s+2)%3]])
		partials[s] = lanes.Mul(&others, factor)
	}
}

// chain turns the derivatives of a row's k into those of its q.
func (c *chemistry) chain(i int, d *drive, colliders []vec) {
	var net vec
	for l, k := range &c.value[i] {
		net[l] = d.forward[l] - d.reverse[l]
		c.byT[i][l] = c.byT[i][l]*net[l] + k*d.reverse[l]*d.energy[l]*c.temperature[l].Inverse
		c.byDensity[i][l] = c.byDensity[i][l]*net[l] + k*d.byDensity[l]
		c.byTotal[i][l] *= net[l]
	}
	lanes.ScaleTo(colliders, net, colliders)
}

// powerLaw turns k into q for a row of any orders.
func (c *chemistry) powerLaw(i int, derivatives bool) {
	row := &c.Rows[i]
	extra := &c.Extras[row.Extra]
	forward, reverse := kinetics.Select(c.Terms, extra.Forward), kinetics.Select(c.Terms, extra.Reverse)
	partials := kinetics.Select(c.partials, c.Partials(i))
	colliders := len(partials) - len(forward) - len(reverse)
	var d drive
	var inverseKc vec
	if row.Reversible != 0 {
		inverseKc, d.energy = c.inverseKc(row), sum(kinetics.Select(c.Terms, extra.Net), c.energy)
	}
	for l, k := range &c.value[i] {
		d.forward[l], d.reverse[l] = c.powers(forward, -1, l), inverseKc[l]*c.powers(reverse, -1, l)
		if !derivatives {
			continue
		}
		for j := range forward {
			slope := c.powers(forward, j, l)
			partials[colliders+j][l] = k * slope
			d.byDensity[l] += slope * c.concentration[forward[j].Index][l]
		}
		for j := range reverse {
			slope := -inverseKc[l] * c.powers(reverse, j, l)
			partials[colliders+len(forward)+j][l] = k * slope
			d.byDensity[l] += slope * c.concentration[reverse[j].Index][l]
		}
	}
	if derivatives {
		c.chain(i, &d, partials[:colliders])
	}
	for l := range d.forward {
		c.value[i][l] *= d.forward[l] - d.reverse[l]
	}
}

// powers is ∏ Cᵒʳᵈᵉʳ, or its derivative by the C of term number by. As in collide,
// two negative factors give zero.
func (c *chemistry) powers(orders []kinetics.Term, by, l int) float64 {
	p, negatives := 1.0, 0
	for j, order := range orders {
		value, slope := kinetics.Power(c.concentration[order.Index][l], order.Value, c.floor*c.total[l])
		if value < 0 {
			negatives++
		}
		if j == by {
			value = slope
		}
		p *= value
	}
	if negatives > 1 {
		return 0
	}
	return p
}
