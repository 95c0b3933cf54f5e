package exp4

import (
	"math"
	"slices"
	"testing"
)

func TestDrivenTrajectoriesAgreeWithCantera(t *testing.T) {
	m := loadMechanism(t, hydrogenFile, "")
	for _, reactor := range []string{"pressure-rise", "machine"} {
		t.Run(reactor, func(t *testing.T) {
			rows := references(t, "trajectories.csv", hydrogenFile, reactor)
			first, last := rows[0], rows[len(rows)-1]
			onEveryBackend(t, func(r rig) {
				path, _ := r.follow(r.solver(m, facility(r, reactor)), charge(r, m, first.T0, first.P0, first.X), last.Time, first.Time)
				for i, row := range rows {
					r.expectNear("T", path.T[i+1], row.T, 1e-4)
					r.expectNear("P", path.P[i+1], row.P, 1e-4)
				}
			})
		})
	}
}

// Argon has T V^⅔ constant, so its path is known without a reference.
func TestNoStepJumpsOverAPoint(t *testing.T) {
	m := loadMechanism(t, hydrogenFile, "")
	history := []VolumePoint{{0, 8}, {0.5, 8}, {0.5 + 1e-9, 1}, {0.5 + 2e-9, 8}, {0.7, 27}}
	onEveryBackend(t, func(r rig) {
		path, _ := r.follow(r.solver(m, Options{VolumeHistory: history}), charge(r, m, 450, 1e5, "AR:1"), 1, 0)
		for _, point := range append(slices.Clone(history), VolumePoint{1, 27}) {
			i := slices.Index(path.times, point.Time)
			if i < 0 {
				r.Fatalf("no step ends at %g s", point.Time)
			}
			r.expectNear("T", path.T[i], 450*math.Pow(8/point.V, 2./3), 1e-4)
			r.expectNear("P", path.P[i], 1e5*math.Pow(8/point.V, 5./3), 1e-4)
		}
	})
}

func TestUnreactedGasFollowsThePressureRise(t *testing.T) {
	m := loadMechanism(t, hydrogenFile, "")
	onFastBackends(t, func(r rig) {
		for _, rate := range []float64{30, -8} {
			path, _ := r.follow(r.solver(m, Options{PressureRise: rate}), charge(r, m, 900, 1e5, "N2:3,H2O:1"), 0.1, 0.007)
			for i, time := range path.times {
				r.expectNear("P", path.P[i], 1e5*(1+rate*time), 1e-5)
			}
		}
	})
}

func TestCompressionAloneIsNoIgnition(t *testing.T) {
	m := loadMechanism(t, hydrogenFile, "")
	onFastBackends(t, func(r rig) {
		s, b := r.solver(m, facility(r, "machine")), charge(r, m, 370, 6e4, hydrogenAir)
		for _, definition := range everyDefinition {
			r.expectNear(definition+" of air", r.ignite(m, s, charge(r, m, 370, 6e4, "O2:1,N2:4"), definition, 1).Delays[0].Main, 0, 0)
		}
		// The stroke alone heats this charge by 600 K.
		steepest := r.ignite(m, s, b, "max-slope:T", 1).Delays[0].Main
		r.expectNear("rise:400", r.ignite(m, s, b, "rise:400", 1).Delays[0].Main, steepest, 1e-3)

		// In oxygen OH has no peak of its own, but it does have one where the stroke ends.
		s = r.solver(m, Options{VolumeHistory: []VolumePoint{{0, 1}, {0.01, 0.2}, {0.02, 1}}})
		r.expectNear("peak:OH", r.ignite(m, s, charge(r, m, 1300, 1e5, "H2:2,O2:1"), "peak:OH", 1).Delays[0].Main, 0, 0)
	})
}
