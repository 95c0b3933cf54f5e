package exp4

import (
	"slices"
	"testing"
)

func TestSteadyGradients(t *testing.T) {
	for name, c := range map[string]struct {
		Options
		temperature, tau float64
	}{
		"burning":    {Options{}, 300, 1e-4},
		"wall":       {Options{HeatLoss: 1e5}, 400, 1e-3},
		"isothermal": {Options{Isothermal: true}, 880, 0.5},
	} {
		t.Run(name, func(t *testing.T) {
			cpuOnly.run(t, func(r testRun) {
				c.Reactor = Stirred
				s, b := r.solver(c.Options), r.state(c.temperature, 2e5, "H2:2,O2:1.2,N2:4")
				b.ResidenceTimes = []float64{c.tau}
				weights := slices.Repeat([]float64{0}, len(b.Y))
				weights[1] = 1e4
				gradients, _, err := s.SteadyGradients(r.Context(), b, func(int) []Objective { return []Objective{{T: 1e-2, Y: weights}} })
				r.must(err)
				r.expectDifferences(gradients[0][0], b, strongest(gradients[0][0]), func(changed Batch) (values []float64) {
					_, err := s.Stir(r.Context(), changed)
					r.must(err)
					for i, temperature := range changed.T {
						values = append(values, 1e-2*temperature+1e4*changed.Y[i*len(b.Y)+1])
					}
					return values
				})
			})
		})
	}
}
