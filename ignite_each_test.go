package exp4

import (
	"fmt"
	"math"
	"slices"
	"testing"
)

// Every reactor of the references but that at constant pressure is some system's own volume.
func TestEachSystemHasItsOwnVolumeAndDefinition(t *testing.T) {
	m := loadMechanism(t, hydrogenFile, "")
	var rows []reference
	var b Batch
	var definitions []Ignition
	for _, reactor := range []string{"volume", "machine", "pressure-rise"} {
		o := facility(t, reactor)
		for i, row := range references(t, "delays.csv", hydrogenFile, reactor) {
			if row.Delay == 0 || row.Case == "in-stroke" || i%3 != 0 {
				continue
			}
			one := charge(t, m, row.T0, row.P0, row.X)
			definition, _ := ParseIgnition(m, row.Definition)
			b.T, b.P, b.Y = append(b.T, one.T...), append(b.P, one.P...), append(b.Y, one.Y...)
			b.Volumes = append(b.Volumes, Volume{o.VolumeHistory, o.PressureRise})
			rows, definitions = append(rows, row), append(definitions, definition)
		}
	}
	onEveryBackend(t, func(r rig) {
		s := r.solver(m, Options{Reactor: DrivenVolume, Threads: 1})
		all, err := s.IgniteEach(r.Context(), b, definitions, 0.1)
		r.must(err)
		for i, row := range rows {
			r.expectNear(row.Case+" by "+row.Definition, all.Delays[i].Main, row.Delay, 5e-3)
			if r.backend.emulated && r.backend.shared {
				continue
			}
			alone := r.ignite(m, s, b.subset([]int{i}), row.Definition, 0.1)
			if got, want := fmt.Sprint(all.Outcomes[i], all.Delays[i]), fmt.Sprint(alone.Outcomes[0], alone.Delays[0]); got != want {
				r.Errorf("%s by %s gives %s in a batch and %s alone", row.Case, row.Definition, got, want)
			}
		}
	})
}

// A volume that stands still must not be held to the rules that guard against compression.
func TestTheZeroVolumeIsAClosedReactor(t *testing.T) {
	m := loadMechanism(t, hydrogenFile, "")
	onFastBackends(t, func(r rig) {
		b := charge(r, m, 1100, 1e5, "H2O2:1")
		want := r.ignite(m, r.solver(m, Options{Reactor: ConstantVolume}), b, "max-slope:T", 1).Delays[0].Main
		r.expectNear("a monopropellant's delay", r.ignite(m, r.solver(m, Options{Reactor: DrivenVolume}), b, "max-slope:T", 1).Delays[0].Main, want, 1e-2)
	})
}

func TestRunFollowsItsOwnVolume(t *testing.T) {
	m := loadMechanism(t, hydrogenFile, "")
	onCPU(t, func(r rig) {
		b := charge(r, m, 450, 1e5, "AR:1")
		b.Volumes = []Volume{{History: []VolumePoint{{0, 8}, {1, 1}}}}
		path, _ := r.follow(r.solver(m, Options{Reactor: DrivenVolume}), b, 1, 1)
		r.expectNear("T", path.T[1], 450*4, 1e-4)
		r.expectNear("P", path.P[1], 1e5*32, 1e-4)
	})
}

func TestLongHistoriesGoInSeveralJobs(t *testing.T) {
	skipIfShort(t)
	m := loadMechanism(t, hydrogenFile, "")
	r := rig{t, processor, methods[0]}
	one, history := charge(r, m, 450, 1e5, "AR:1"), make([]VolumePoint, mostSegments/2+3)
	for i := range history {
		history[i] = VolumePoint{float64(i), float64(1 + i)}
	}
	b := Batch{T: slices.Repeat(one.T, 4), P: slices.Repeat(one.P, 4), Y: slices.Repeat(one.Y, 4)}
	b.Volumes = []Volume{{History: history}, {History: history[1:]}, {History: history}, {History: history[2:]}}
	_, err := r.solver(m, Options{Reactor: DrivenVolume}).Advance(t.Context(), b, 3)
	r.must(err)
	for i, expansion := range []float64{4, 2, 4, 4. / 3} {
		r.expectNear("T", b.T[i], 450*math.Pow(expansion, -2./3), 1e-4)
	}
}

func TestBadVolumesAreRefused(t *testing.T) {
	m := loadMechanism(t, hydrogenFile, "")
	r := rig{t, processor, methods[0]}
	driven, b := r.solver(m, Options{Reactor: DrivenVolume}), charge(t, m, 1100, 1e5, hydrogenAir)
	for cause, v := range map[string]Volume{
		"system 1: it has both": {[]VolumePoint{{0, 1}}, 1},
		"does not rise":         {History: []VolumePoint{{0, 1}, {0, 2}}},
		"V = 0":                 {History: []VolumePoint{{0, 0}}},
		"shorten the time":      {PressureRise: -2},
		"NaN/s":                 {PressureRise: math.NaN()},
	} {
		b.Volumes = []Volume{v}
		_, err := driven.Ignite(t.Context(), b, Ignition{}, 1)
		expectInputError(t, err, cause)
	}
	b.Volumes = []Volume{{}}
	_, err := r.solver(m, Options{Reactor: ConstantVolume}).Advance(t.Context(), b, 1)
	expectInputError(t, err, "needs the reactor DrivenVolume")
	_, err = driven.IgniteEach(t.Context(), b, nil, 1)
	expectInputError(t, err, "as many definitions")
}
