package cpu

import (
	"github.com/exp4/exp4/internal/kinetics"
	"github.com/exp4/exp4/internal/lanes"
)

// coefficient sets a row's k and its derivatives, those by its colliders included.
func (c *chemistry) coefficient(i int, derivatives bool) {
	row := &c.Rows[i]
	if row.Extra == kinetics.NoExtra || c.Extras[row.Extra].Rate.Form == kinetics.Elementary {
		c.elementary(i, derivatives)
		return
	}
	extra := &c.Extras[row.Extra]
	if extra.Burke.Len() > 0 {
		for l := range lanes.Width {
			c.linearBurke(i, extra, l)
		}
		return
	}
	efficiencies := kinetics.Select(c.Terms, extra.Efficiencies)
	var byM vec
	for l, excess := range sum(efficiencies, c.concentration) {
		m := extra.DefaultEfficiency*c.total[l] + excess
		var k kinetics.Coefficient
		if extra.Rate.Form == kinetics.ThreeBody {
			rate, logSlope := kinetics.Evaluate(&row.Rate, c.temperature[l])
			k = kinetics.Coefficient{K: rate * m, ByT: rate * m * logSlope, ByM: rate}
		} else {
			k = c.PressureDependent(extra.Rate, c.temperature[l], m)
		}
		c.value[i][l], c.byT[i][l], byM[l] = k.K, k.ByT, k.ByM
		c.byDensity[i][l], c.byTotal[i][l] = m*k.ByM, extra.DefaultEfficiency*k.ByM
	}
	if derivatives {
		for j, efficiency := range efficiencies {
			excess := lanes.Splat(efficiency.Value)
			c.partials[int(row.FirstPartial)+j] = lanes.Mul(&excess, &byM)
		}
	}
}

func (c *chemistry) elementary(i int, derivatives bool) {
	if derivatives {
		c.byT[i], c.byDensity[i], c.byTotal[i] = vec{}, vec{}, vec{}
	}
	rate := &c.Rows[i].Rate
	if rate.B == 0 && rate.Ta == 0 {
		c.value[i] = lanes.Splat(rate.A)
		return
	}
	for l := range lanes.Width {
		k, logSlope := kinetics.Evaluate(rate, c.temperature[l])
		c.value[i][l], c.byT[i][l] = k, k*logSlope
	}
}

// linearBurke is k = kM(M) + Σ (kᵢ(M/εᵢ) − kM(M))·εᵢCᵢ/M over the colliders with a
// rate of their own, where M = Σ εC over all species.
func (c *chemistry) linearBurke(i int, extra *kinetics.Extra, l int) {
	t, colliders := c.temperature[l], kinetics.Select(c.BurkeColliders, extra.Burke)
	partials := c.partials[c.Rows[i].FirstPartial:]
	m, mByT := c.total[l], 0.0
	for j := range colliders {
		efficiency, logSlope := kinetics.Evaluate(&colliders[j].Efficiency, t)
		concentration := c.concentration[colliders[j].Species][l]
		m, mByT = m+(efficiency-1)*concentration, mByT+efficiency*logSlope*concentration
		partials[j][l] = 0
	}
	reference := c.PressureDependent(extra.Rate, t, m)
	k := reference
	for j := range colliders {
		efficiency, logSlope := kinetics.Evaluate(&colliders[j].Efficiency, t)
		if colliders[j].Rate.Form == kinetics.Elementary || efficiency == 0 {
			continue
		}
		own := c.PressureDependent(colliders[j].Rate, t, m/efficiency)
		excess, share := own.K-reference.K, efficiency*c.concentration[colliders[j].Species][l]/m
		k.K += share * excess
		k.ByT += share * (own.ByT - reference.ByT + logSlope*(excess-own.ByM*m/efficiency))
		k.ByM += share * (own.ByM/efficiency - reference.ByM - excess/m)
		partials[j][l] = excess * efficiency / m
	}
	for j := range colliders {
		efficiency, _ := kinetics.Evaluate(&colliders[j].Efficiency, t)
		partials[j][l] += k.ByM * (efficiency - 1)
	}
	c.value[i][l], c.byT[i][l] = k.K, k.ByT+k.ByM*mByT
	c.byDensity[i][l], c.byTotal[i][l] = m*k.ByM+k.K-reference.K, k.ByM
}
