package gpu

import (
	"math"
	"slices"
	"strings"

	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/internal/engine/ignition"
	"github.com/exp4/exp4/internal/engine/kinetics"
	"github.com/exp4/exp4/internal/engine/phi"
	"github.com/exp4/exp4/mechanism"
)

// sharedConstants keep the kernel in step with the Go code that it mirrors.
var sharedConstants = []constant{
	{"GAS_CONSTANT", mechanism.GasConstant},
	{"LOG_STANDARD_VOLUME", math.Log(mechanism.GasConstant / mechanism.ReferencePressure)},
	{"SLOTS", kinetics.Slots}, {"TINY", kinetics.Tiny}, {"LOG_TINY", math.Log(kinetics.Tiny)}, {"TRACE_COLLIDER", kinetics.TraceCollider},
	{"MAX_ROOT", kinetics.MaxRoot},
	{"ROUNDING_DRIFT", kinetics.RoundingDrift}, {"MAX_RESTORATIONS", kinetics.MaxRestorations}, {"UNRESTORABLE", kinetics.Unrestorable},
	{"ELEMENTARY", kinetics.Elementary}, {"THREE_BODY", kinetics.ThreeBody},
	{"CHEBYSHEV_FORM", kinetics.ChebyshevForm}, {"PLOG_FORM", kinetics.PlogForm},
	{"TROE", kinetics.Troe}, {"TSANG", kinetics.Tsang}, {"SRI", kinetics.SRI},

	{"GAMMA", phi.Gamma}, {"POLES", phi.Poles}, {"SAMPLES", phi.Samples}, {"PROBES", phi.Probes},
	{"KRYLOV_TOLERANCE", phi.Tolerance}, {"RELATIVE", phi.Relative}, {"MIN_SHARE", phi.MinShare}, {"LAST_WEIGHT", phi.LastWeight},

	{"SAFETY", engine.Safety}, {"MAX_GROWTH", engine.MaxGrowth}, {"MAX_SHRINKAGE", engine.MaxShrinkage},
	{"FAILURE_SHRINKAGE", engine.FailureShrinkage}, {"STRETCH", engine.Stretch},
	{"MAX_TREND", engine.MaxTrend}, {"MIN_TREND_ERROR", engine.MinTrendError}, {"FIRST_CHANGE", engine.FirstChange}, {"SMALLEST_STEP", engine.SmallestStep},
	{"MAX_IDLE_STEPS", engine.MaxIdleSteps}, {"HEADWAY", engine.Headway}, {"MAX_STALLED", engine.MaxStalled}, {"STEP_LIMIT", engine.StepLimit},
	{"TRACE_FLOOR", engine.TraceFloor}, {"RESOLVED_CHANGE", engine.ResolvedChange},
	{"REFLECTION", engine.Reflection}, {"MAX_OVERDRAFT", engine.MaxOverdraft}, {"MAX_TRANSIENT", engine.MaxTransient}, {"READ_SHARE", engine.ReadShare},
	{"OK", engine.OK}, {"NO_IGNITION", engine.NoIgnition}, {"NO_EVENT", engine.NoEvent}, {"TOO_MANY_STEPS", engine.TooManySteps},
	{"STEP_TOO_SMALL", engine.StepTooSmall}, {"NOT_FINITE", engine.NotFinite}, {"DEPLETED", engine.Depleted},

	{"RISE", ignition.Rise}, {"PEAK", ignition.Peak}, {"PEAK_HEIGHT", ignition.PeakHeight},
	{"EXTRAPOLATED", ignition.Extrapolated},
	{"MAX_SLOPE", ignition.MaxSlope}, {"PLATEAU", ignition.Plateau}, {"MINIMUM", ignition.Minimum},
	{"FALL_EXTRAPOLATED", ignition.FallExtrapolated}, {"CHANGE", ignition.Change},
	{"TEMPERATURE_SIGNAL", ignition.Temperature}, {"PRESSURE_SIGNAL", ignition.Pressure},
	{"UNBURNT", ignition.Unburnt}, {"BURNT_OUT", ignition.BurntOut}, {"MIN_STAGE", ignition.MinStage},
	{"COOL_FUEL", ignition.CoolFuel}, {"COOL_PROGRESS", ignition.CoolProgress}, {"UNDISSOCIATED", ignition.Undissociated},
	{"HOT_PROGRESS", ignition.HotProgress}, {"DISSOCIATED", ignition.Dissociated}, {"COOL_FLAME", ignition.CoolFlame},
	{"STAGE_DIP", ignition.StageDip}, {"BURN_TAIL", ignition.BurnTail}, {"NEGLIGIBLE_PEAK", ignition.NegligiblePeak},
	{"MIN_REACTANT", ignition.MinReactant}, {"MIN_HEATING", ignition.MinHeating}, {"MIN_SIGNAL", ignition.MinSignal},
	{"PEAK_MARGIN", ignition.PeakMargin}, {"PEAK_NOISE", ignition.PeakNoise}, {"SLOPE_MARGIN", ignition.SlopeMargin},
	{"SLOPE_NOISE", ignition.SlopeNoise}, {"FLAT", ignition.Flat}, {"FLAT_TOP", ignition.FlatTop}, {"FLAT_STEP", ignition.FlatStep}, {"COMPRESSION", ignition.Compression},

	{"EXCHANGED", exchanged}, {"LOG_RECORDS", logRecords}, {"NO_SYSTEM", noSystem}, {"NO_SUM", noSum},
	{"SYSTEM_DOUBLES", systemDoubles},
	{"SLICES_AHEAD", slicesAhead}, {"SLICE_ADDS", sliceAdds}, {"SLICE_ENDS", sliceEnds},
	{"SLICE_DIVIDES", sliceDivides}, {"SLICE_BARRIER", sliceBarrier},
}

// formConstants leave out the code of rare forms that a mechanism does not have.
func formConstants(t *kinetics.Tables) []constant {
	hasFalloff := func(is func(kinetics.Falloff) bool) bool { return slices.ContainsFunc(t.Falloffs, is) }
	return []constant{
		{"BALANCED", t.Balanced},
		{"HAS_NASA9", slices.ContainsFunc(t.Fits, func(f kinetics.Fit) bool { return f.A[0] != 0 || f.A[1] != 0 })},
		{"HAS_POWER_LAW", slices.ContainsFunc(t.Extras, func(e kinetics.Extra) bool { return e.PowerLaw != 0 })},
		{"HAS_TSANG", hasFalloff(func(f kinetics.Falloff) bool { return f.Broadening == kinetics.Tsang })},
		{"HAS_SRI", hasFalloff(func(f kinetics.Falloff) bool { return f.Broadening == kinetics.SRI })},
		{"HAS_ACTIVATED", hasFalloff(func(f kinetics.Falloff) bool { return f.Activated != 0 })},
		{"HAS_PLOG", len(t.Plogs) > 0}, {"HAS_CHEBYSHEV", len(t.Chebyshevs) > 0}, {"HAS_BURKE", len(t.BurkeColliders) > 0},
	}
}

func (p *plan) sizeConstants() []constant {
	t := p.tables
	batch, most := efficiencyBatch(t)
	return []constant{
		{"TEAM", p.team}, {"PER_THREAD", p.team == 1}, {"BLOCK", p.block()}, {"UNROLLED", p.unrolled}, {"TAIL_SIZE", p.tail}, {"HAS_TAIL", p.tail > 0}, {"DENSE", p.dense()},
		{"SHORT_INDICES", p.streams.hasShortIndices()}, {"FACTOR_PAIRS", p.factorPairs()}, {"SHORT_OFFSETS", p.matrix.hasShortOffsets()},
		{"SPECIES", t.Species}, {"REACTIONS", t.ReactionCount}, {"ELEMENTS", len(t.ElementShares)}, {"FITS_PER_SPECIES", t.FitsPerSpecies},
		{"ROWS", len(t.Rows)}, {"EXTRAS", len(t.Extras)}, {"PRESSURE_ROWS", pressureRows(t)},
		{"FIRST_PAIR", firstPair(t)}, {"PAIRS_AT_ONCE", p.pairsAtOnce()},
		{"EFFICIENCY_BATCH", batch}, {"MAX_EFFICIENCIES", most},
		{"SIZE", p.size()}, {"ACTIVE", p.active()}, {"BORDER", p.border()}, {"MATRIX_ENTRIES", p.matrix.entries}, {"KRYLOV_LIMIT", p.krylovLimit()},
		{"FACTOR_STAGES", len(p.factorisation)}, {"FORWARD_STAGES", len(p.forward)}, {"BACKWARD_STAGES", len(p.backward)},
		{"NET_ROUNDS", len(p.net.rounds)}, {"JACOBIAN_ROUNDS", len(p.jacobian.rounds)}, {"SAVED_BYTES", p.savedBytes()},
	}
}

func reactorConstants(r engine.Reactor) []constant {
	var names []string
	for _, term := range r {
		names = append(names, term.Name)
	}
	return []constant{
		{"TERMS", strings.Join(names, ", ")}, {"HAS_CLOCK", r.HasClock()}, {"CONSERVATIVE", r.Conservative()},
		{"ISOBARIC", r.Has(engine.ConstantPressure)}, {"DRIVEN", r.Has(engine.DrivenVolume)}, {"ISOTHERMAL", r.Has(engine.Isothermal)},
		{"HAS_PATH", r.HasPath()}, {"FED", r.Fed()}, {"FORCED", r.Forced()}, {"HAS_SOURCES", r.Has(engine.Sources)}, {"HAS_WALL", r.Has(engine.Wall)},
	}
}
