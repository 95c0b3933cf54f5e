package exp4

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/mechanism"
)

const (
	globalFile  = "global-methane.yaml"
	richMethane = "CH4:1.8,O2:2,N2:7.52"
)

// The temperatures are from Cantera 3.2 at rtol 1e-10 and atol 1e-24.
func TestHardStatesAgreeWithCantera(t *testing.T) {
	for _, c := range []struct {
		name, file, moles     string
		temperature, pressure float64
		dt, rtol, atol        float64
		want, most            float64
		on                    suite
	}{
		{"a wild step", hydrogenFile, "H2:26.85,O2:6.8876,N2:25.897", 1506.72720738, 679962.933582, 6.89e-7, 1e-4, 1e-8, 1506.7532, 1e-5, everyBackend},
		{"a coarse ignition", hydrogenFile, "H2:3.4,O2:1,N2:3.76", 1222.87, 1175370, 1e-3, 0.1, 0.1, 2852.369, 1e-4, everyBackend},
		{"cold hydrogen", hydrogenFile, "H2:1.3,O2:1,N2:3.76", 600, 1.2e6, 1000, 1e-3, 1e-8, 600.00118, 1e-7, everyBackend},
		{"warm hydrogen", hydrogenFile, hydrogenAir, 680, 5e6, 30, 1e-2, 1e-6, 680.19275, 3e-5, everyBackend},
		{"cold methane", "gri30.yaml", "CH4:1,O2:4,N2:15", 600, 1.2e6, 1000, 1e-3, 1e-8, 600.00059, 1e-7, everyBackend},
		{"a pure radical", "gri30.yaml", "CH:1", 1043, 1e5, 1000, 0, 0, 1043, 0, everyBackend},
		{"a rich global mechanism", globalFile, richMethane, 1800, 1e6, 30, 0, 0, 3186.0987, 1e-5, fastBackends},
		{"the same, loosely", globalFile, richMethane, 1800, 1e6, 30, 1e-2, 1e-6, 3186.0987, 1e-3, fastBackends},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.on.with(chemtest.Load(t, c.file, "")).run(t, func(r testRun) {
				end, _ := r.advance(r.solver(Options{RTol: c.rtol, ATol: c.atol}), r.state(c.temperature, c.pressure, c.moles), c.dt)
				if r.expectNear("T", end.T[0], c.want, c.most); !isPhysical(end.Y) {
					r.Errorf("the fractions are %v", end.Y)
				}
			})
		})
	}
}

// Without HO2 only H2 + M starts the chain, and the radicals grow for long below atol.
func TestGrowthBelowATolIsFollowed(t *testing.T) {
	var off []Multiplier
	for i, reaction := range hydrogen.Reactions {
		if strings.Contains(reaction.Equation, "HO2") || strings.Contains(reaction.Equation, "H2O2") {
			off = append(off, Multiplier{Reaction: i})
		}
	}
	suiteOf(processor, emulatedTeam, realTeam).run(t, func(r testRun) {
		delay := r.delay(r.solver(Options{Multipliers: off}), r.state(900, 1e5, hydrogenAir), "rise:400", 1)
		r.expectNear("the delay", delay, 6.381939e-4, 1e-3) // Cantera 3.2 at atol 1e-40
	})
}

func logUniform(random *rand.Rand, low, high float64) float64 {
	return low * math.Pow(high/low, random.Float64())
}

// randomStates are fuel and air from 300 to 3500 K and 0.01 to 300 atm, half of them with noise.
func (r testRun) randomStates(random *rand.Rand, fuel string, count int) (b Batch) {
	for i := range count {
		moles := fmt.Sprintf("%s:%g,O2:1,N2:3.76", fuel, logUniform(random, 0.1, 4))
		one := r.state(logUniform(random, 300, 3500), logUniform(random, 1e3, 3e7), moles)
		noise := float64(i%2) * logUniform(random, 1e-14, 1e-9)
		for k := range one.Y {
			one.Y[k] += noise * random.NormFloat64()
		}
		join(&b, one)
	}
	return b
}

// bench/campaign.py does the same at length, and beside Cantera.
func TestRandomRowsAreRight(t *testing.T) {
	for file, fuel := range map[string]string{hydrogenFile: "H2", globalFile: "CH4"} {
		t.Run(file, func(t *testing.T) {
			fastBackends.with(chemtest.Load(t, file, "")).run(t, func(r testRun) {
				random, calls := rand.New(rand.NewPCG(1, 2)), 24
				if testing.Short() || r.backend.open != nil {
					calls = 4
				}
				for range calls {
					rtol := logUniform(random, 1e-6, 0.1)
					o := Options{Reactor: Reactor(random.IntN(2)), RTol: rtol, ATol: rtol * logUniform(random, 1e-6, 1e-2)}
					r.expectRight(o, r.randomStates(random, fuel, 16), logUniform(random, 1e-9, 1e3))
				}
			})
		})
	}
}

// expectRight holds each system to its elements, its energy, and the T that it has at tight
// tolerances a little earlier and later.
func (r testRun) expectRight(o Options, start Batch, dt float64) {
	r.Helper()
	share, oracle := min(max(10*o.RTol, 1e-4), 0.01), testRun{T: r.T, backend: processor, method: engine.Rodas4, m: r.m}
	tight := oracle.solver(Options{Reactor: o.Reactor, RTol: 1e-7, ATol: 1e-16})
	early, _ := oracle.advance(tight, start, dt*(1-5*share))
	late, _ := oracle.advance(tight, early, dt*10*share)
	end, _ := r.advance(r.solver(o), start, dt)
	for i, temperature := range end.T {
		d, slack := r.drift(o.Reactor, start.Select(i), end.Select(i)), share*temperature
		if !isPhysical(fractions(end, i)) || d.ElementDrift > 1e-7 || d.EnergyDrift*start.T[i] > slack ||
			temperature < min(early.T[i], late.T[i])-slack || temperature > max(early.T[i], late.T[i])+slack {
			r.Errorf("with %+v, %+v became %+v in %g s, with %+v; want T from %g to %g", o, start.Select(i), end.Select(i), dt, d, early.T[i], late.T[i])
		}
	}
}

// An activated rate depends on the logarithm of its collider, which is steepest where there is none.
func TestATraceOfAColliderDoesNotHoldBackIgnition(t *testing.T) {
	text, err := os.ReadFile("testdata/" + hydrogenFile)
	chemtest.Must(t, err)
	m, err := mechanism.Read("activated.yaml", strings.NewReader(string(text)+`
  - equation: H2 + O2 (+H2O) <=> OH + OH (+H2O)
    type: chemically-activated
    low-P-rate-constant: {A: 1.7e+13, b: 0.0, Ea: 47780.0}
    high-P-rate-constant: {A: 1.0e+09, b: 0.0, Ea: 47780.0}
    Troe: {A: 0.6, T3: 700.0, T1: 2000.0, T2: 3000.0}
`), mechanism.Options{})
	chemtest.Must(t, err)
	suiteOf(processor, emulatedTeam, realTeam).with(m).only(engine.Rodas4).run(t, func(r testRun) {
		for _, water := range []string{"0", "1e-100", "1e-20"} {
			delay := r.delay(r.solver(Options{}), r.state(1000, 101325, hydrogenAir+",H2O:"+water), "rise:400", 1)
			r.expectNear("the delay with "+water+" of water", delay, 2.424076e-4, 1e-4) // Cantera 3.2
		}
	})
}
