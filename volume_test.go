package exp4

import (
	"math"
	"slices"
	"testing"
)

func TestDrivenTrajectoriesAgreeWithCantera(t *testing.T) {
	for _, reactor := range []string{"pressure-rise", "machine"} {
		t.Run(reactor, func(t *testing.T) {
			rows := references(t, "trajectories.csv", hydrogenFile, reactor)
			first, last := rows[0], rows[len(rows)-1]
			everyBackend.run(t, func(r testRun) {
				path, _ := r.follow(r.solver(namedReactor(r, reactor)), r.state(first.T0, first.P0, first.X), last.Time, first.Time)
				for i, row := range rows {
					r.expectNear("T", path.T[i+1], row.T, 1e-4)
					r.expectNear("P", path.P[i+1], row.P, 1e-4)
				}
			})
		})
	}
}

func (r testRun) argon() Batch { return r.state(450, 1e5, "AR:1") }

// expectArgon holds a state to that of the argon at another volume. It has T V^⅔ constant, so
// its path is known without a reference.
func (r testRun) expectArgon(got Batch, expansion float64) {
	r.Helper()
	r.expectNear("T", got.T[0], 450*math.Pow(expansion, -2./3), 1e-4)
	r.expectNear("P", got.P[0], 1e5*math.Pow(expansion, -5./3), 1e-4)
}

func TestNoStepJumpsOverAPoint(t *testing.T) {
	history := []VolumePoint{{Time: 0, V: 8}, {Time: 0.5, V: 8}, {Time: 0.5 + 1e-9, V: 1}, {Time: 0.5 + 2e-9, V: 8}, {Time: 0.7, V: 27}}
	everyBackend.run(t, func(r testRun) {
		path, _ := r.follow(r.solver(Options{VolumeHistory: history}), r.argon(), 1, 0)
		for _, point := range append(slices.Clone(history), VolumePoint{Time: 1, V: 27}) {
			i := slices.Index(path.times, point.Time)
			if i < 0 {
				r.Fatalf("no step ends at %g s", point.Time)
			}
			r.expectArgon(path.Select(i), point.V/8)
		}
	})
}

func TestUnreactedGasFollowsThePressureRise(t *testing.T) {
	fastBackends.run(t, func(r testRun) {
		for _, rate := range []float64{30, -8} {
			path, _ := r.follow(r.solver(Options{PressureRise: rate}), r.state(900, 1e5, "N2:3,H2O:1"), 0.1, 0.007)
			for i, time := range path.times {
				r.expectNear("P", path.P[i], 1e5*(1+rate*time), 1e-5)
			}
		}
	})
}

func TestCompressionAloneIsNoIgnition(t *testing.T) {
	fastBackends.run(t, func(r testRun) {
		s, b := r.solver(namedReactor(r, "machine")), r.state(370, 6e4, hydrogenAir)
		for _, definition := range everyDefinition {
			r.expectNear(definition+" of air", r.delay(s, r.state(370, 6e4, "O2:1,N2:4"), definition, 1), 0, 0)
		}
		// The stroke alone heats this mixture by 600 K.
		steepest := r.delay(s, b, "max-slope:T", 1)
		r.expectNear("rise:400", r.delay(s, b, "rise:400", 1), steepest, 1e-3)

		// In oxygen OH has no peak of its own, but it does have one where the stroke ends.
		s = r.solver(Options{VolumeHistory: []VolumePoint{{Time: 0, V: 1}, {Time: 0.01, V: 0.2}, {Time: 0.02, V: 1}}})
		r.expectNear("peak:OH", r.delay(s, r.state(1300, 1e5, "H2:2,O2:1"), "peak:OH", 1), 0, 0)
	})
}

// Every reactor of the references but that at constant pressure is some system's own volume.
func TestEachSystemHasItsOwnVolumeAndDefinition(t *testing.T) {
	everyBackend.run(t, func(r testRun) {
		var rows []reference
		var b Batch
		var definitions []Ignition
		for _, reactor := range []string{"volume", "machine", "pressure-rise"} {
			o := namedReactor(r, reactor)
			for i, row := range references(r, "delays.csv", hydrogenFile, reactor) {
				if row.Delay == 0 || row.Case == "in-stroke" || i%3 != 0 {
					continue
				}
				definition, _ := ParseIgnition(hydrogen, row.Definition)
				join(&b, r.state(row.T0, row.P0, row.X))
				b.Volumes = append(b.Volumes, Volume{History: o.VolumeHistory, PressureRise: o.PressureRise})
				rows, definitions = append(rows, row), append(definitions, definition)
			}
		}
		s := r.solver(Options{Reactor: DrivenVolume, Threads: 1})
		all, err := s.IgniteEach(r.Context(), b, definitions, 0.1)
		r.must(err)
		for i, row := range rows {
			r.expectNear(row.Case+" by "+row.Definition, all.Delays[i].Main, row.Delay, 5e-3)
			if !r.backend.emulated || !r.backend.shared {
				r.expectSameAlone(all, i, r.ignite(s, b.Select(i), row.Definition, 0.1))
			}
		}
	})
}

// A volume that stands still must not be held to the rules that guard against compression.
func TestTheZeroVolumeIsAClosedReactor(t *testing.T) {
	fastBackends.run(t, func(r testRun) {
		b := r.state(1100, 1e5, "H2O2:1")
		want := r.delay(r.solver(Options{Reactor: ConstantVolume}), b, "max-slope:T", 1)
		r.expectNear("a monopropellant's delay", r.delay(r.solver(Options{Reactor: DrivenVolume}), b, "max-slope:T", 1), want, 1e-2)
	})
}

func TestRunFollowsItsOwnVolume(t *testing.T) {
	cpuOnly.run(t, func(r testRun) {
		b := r.argon()
		b.Volumes = []Volume{{History: []VolumePoint{{Time: 0, V: 8}, {Time: 1, V: 1}}}}
		path, _ := r.follow(r.solver(Options{Reactor: DrivenVolume}), b, 1, 1)
		r.expectArgon(path.Select(1), 1./8)
	})
}

func TestLongHistoriesGoInSeveralJobs(t *testing.T) {
	skipIfShort(t)
	r := onCPU(t)
	b, history := r.argon().Select(0, 0, 0, 0), make([]VolumePoint, maxSegments/2+3)
	for i := range history {
		history[i] = VolumePoint{Time: float64(i), V: float64(1 + i)}
	}
	b.Volumes = []Volume{{History: history}, {History: history[1:]}, {History: history}, {History: history[2:]}}
	end, _ := r.advance(r.solver(Options{Reactor: DrivenVolume}), b, 3)
	for i, expansion := range []float64{4, 2, 4, 4. / 3} {
		r.expectArgon(end.Select(i), expansion)
	}
}

func TestBadVolumesAreRefused(t *testing.T) {
	r := onCPU(t)
	driven, b := r.solver(Options{Reactor: DrivenVolume}), r.state(1100, 1e5, hydrogenAir)
	for cause, v := range map[string]Volume{
		"system 1: a volume history and": {History: []VolumePoint{{Time: 0, V: 1}}, PressureRise: 1},
		"does not rise":                  {History: []VolumePoint{{Time: 0, V: 1}, {Time: 0, V: 2}}},
		"V = 0":                          {History: []VolumePoint{{Time: 0, V: 0}}},
		"shorten the time":               {PressureRise: -2},
		"rise is NaN":                    {PressureRise: math.NaN()},
	} {
		b.Volumes = []Volume{v}
		_, err := driven.Ignite(t.Context(), b, Ignition{}, 1)
		expectInputError(t, err, cause)
	}
	b.Volumes = []Volume{{}}
	_, err := r.solver(Options{Reactor: ConstantVolume}).Advance(t.Context(), b, 1)
	expectInputError(t, err, "needs the reactor DrivenVolume")
	_, err = driven.IgniteEach(t.Context(), b, nil, 1)
	expectInputError(t, err, "as many definitions")
}

func TestALongVolumeHistoryIsNoStall(t *testing.T) {
	skipIfShort(t)
	history := make([]VolumePoint, DefaultMaxSteps+1000)
	for i := range history {
		share := float64(i) / float64(len(history)-1)
		history[i] = VolumePoint{Time: share, V: 8 - 7*share}
	}
	cpuOnly.run(t, func(r testRun) {
		end, _ := r.advance(r.solver(Options{VolumeHistory: history}), r.argon(), 1)
		r.expectArgon(end, 1./8)
	})
}
