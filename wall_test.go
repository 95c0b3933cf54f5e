package exp4

import "testing"

// The delays are from Cantera 3.2 at rtol 1e-12, with a Wall of the area 1 and U = H·V.
func TestAWallAloneIsNoIgnition(t *testing.T) {
	const gas = "H2:2,O2:1,AR:7"
	fastBackends.run(t, func(r testRun) {
		hot := r.solver(Options{Reactor: ConstantVolume, HeatLoss: 1e6, WallTemperature: 1200})
		cold := r.solver(Options{Reactor: ConstantVolume, HeatLoss: 2e6, WallTemperature: 300})
		for _, definition := range everyDefinition {
			r.expectNear(definition+" of warmed air", r.delay(hot, r.state(400, 1e5, "O2:1,N2:4"), definition, 0.01), 0, 0)
			r.expectNear(definition+" of a quenched mixture", r.delay(cold, r.state(1100, 1e5, gas), definition, 0.01), 0, 0)
		}
		// The wall heats this mixture by 700 K before it burns, and fastest at t = 0.
		b := r.state(400, 1e5, gas)
		r.expectNear("max-slope:T", r.delay(hot, b, "max-slope:T", 0.01), 8.5570e-4, 1e-3)
		r.expectNear("peak:OH", r.delay(hot, b, "peak:OH", 0.01), 8.6115e-4, 1e-3)
		r.expectNear("rise:400", r.delay(hot, b, "rise:400", 0.01), 8.5570e-4, 5e-3)
	})
}
