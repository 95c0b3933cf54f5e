package cpu

import (
	"github.com/exp4/exp4/internal/engine"
)

// expectScaling makes evaluate apply the lanes' factors, if a job has any.
func (c *chemistry) expectScaling(j *engine.Job) {
	if !j.Scaled() {
		c.factors = nil
	} else if c.factors == nil {
		allocate(len(c.Rows), &c.factors)
	}
}

// setFactors gives a lane those of a system.
func (c *chemistry) setFactors(l int, j *engine.Job, system int) {
	for row := range c.factors {
		c.factors[row][l] = j.Factor(system, c.Sources[row].Reaction, c.ReactionCount)
	}
}

// scale multiplies each row's q by its factor, and its derivatives too if they are asked for.
func (c *chemistry) scale(derivatives bool) {
	c.Multiply(c.progress, c.factors)
	if !derivatives {
		return
	}
	c.Multiply(c.byT, c.factors)
	c.Multiply(c.byDensity, c.factors)
	for row, factor := range c.factors {
		span := c.Partials(row)
		partials := c.partials[span.First:span.End]
		c.ScaleTo(partials, factor, partials)
	}
	for d, row := range c.dependents {
		c.ScaleTo(c.byCollider[d:d+1], c.factors[row], c.byCollider[d:d+1])
	}
}
