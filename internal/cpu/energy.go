package cpu

import (
	"math"

	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/engine/kinetics"
)

// checkEnergy sets each attempt's excess of T, and counts it as an error.
func (s *stepper) checkEnergy() {
	s.excess = s.temperatureExcess(s.reactor.Joints)
	most, temperature := s.settings.MaxExcess(), &s.y0[s.reactor.Species]
	for l := range s.Width() {
		if err := math.Abs(s.excess[l]) / (most * temperature[l]); err > s.results[l].Error {
			s.results[l].Error = err
		}
	}
}

// temperatureExcessGo is the energy at y1 less that at y0, over the heat capacity. The
// thermodynamic properties are those of the last stage, whose T is close to that of y1.
//
//lanes:kernel temperatureExcess
func (s *stepper) temperatureExcessGo(joints []kinetics.Joint) (excess vec) {
	var energy, capacity, jumps vec
	g, all := s.reactor.gas, s.reactor.species[:len(s.reactor.species)-1]
	for k := range all {
		species, z := &all[k], &s.y1[k]
		for l := range lanes.Width {
			energy[l] += z[l] * (species.energy[l] + g.flowWork[l])
			capacity[l] += z[l] * (species.capacity[l] + g.flowWork[l])
		}
	}
	first, last := &s.y0[len(all)], &s.y1[len(all)]
	for i := range joints {
		joint := &joints[i]
		z := &s.y1[joint.Species]
		for l := range lanes.Width {
			jump := 0.0
			if g.temperature[l] > joint.T {
				jump = joint.Jump
			}
			if first[l] > joint.T {
				jump -= joint.Jump
			}
			jumps[l] += z[l] * jump
		}
	}
	for l := range lanes.Width {
		stage := g.temperature[l]
		excess[l] = (stage*energy[l]-g.energy[l]-jumps[l])/capacity[l] + (last[l] - stage)
	}
	return excess
}
