package gpu

import (
	"embed"
	"io/fs"
	"math"
	"slices"
	"strings"

	"github.com/exp4/exp4/internal/cuda"
	"github.com/exp4/exp4/internal/ignition"
	"github.com/exp4/exp4/internal/job"
	"github.com/exp4/exp4/internal/kinetics"
	"github.com/exp4/exp4/internal/phi"
	"github.com/exp4/exp4/internal/rodas"
	"github.com/exp4/exp4/mechanism"
)

//go:embed kernel
var kernelFiles embed.FS

// variant is what a kernel is compiled for, besides the plan and the placement.
type variant struct {
	entry                              string // the name of the function and of its file
	constantVolume, isothermal, driven bool
	interpolates                       bool // for events and arcs
	scalable                           bool
}

// source gives the kernel's files, and the tables that must be uploaded once it is loaded.
func (p *plan) source(v variant, where placement, tensorCores bool) (src cuda.Source, uploads []table, err error) {
	src = cuda.Source{Main: v.entry + ".cu", Files: map[string]string{}}
	files, err := fs.ReadDir(kernelFiles, "kernel")
	if err != nil {
		return src, nil, err
	}
	for _, file := range files {
		text, err := fs.ReadFile(kernelFiles, "kernel/"+file.Name())
		if err != nil {
			return src, nil, err
		}
		src.Files[file.Name()] = string(text)
	}
	src.Files["constants.h"] = constantsHeader(slices.Concat(
		sharedConstants, formConstants(p.tables), p.sizeConstants(), p.memory.offsets,
		p.net.constants("net", p.unrolled), p.jacobian.constants("jacobian", p.unrolled), []constant{
			{"CONSTANT_VOLUME", v.constantVolume}, {"ISOTHERMAL", v.isothermal}, {"DRIVEN", v.driven},
			{"INTERPOLATES", v.interpolates}, {"SCALABLE", v.scalable}, {"IN_SHARED", where.sharedBytes > 0}, {"RESIDENT_BLOCKS", where.resident},
			{"NEAR_DOUBLES", where.near.doubles}, {"TENSOR_CORES", tensorCores},
		}))

	var header strings.Builder
	for _, t := range p.kernelTables(where.near) {
		if t.storage == uploaded && p.unrolled {
			t.storage = compiledIn
		} else if t.storage == uploaded {
			uploads = append(uploads, t)
		}
		header.WriteString(t.declaration())
	}
	src.Files["tables.h"] = header.String()
	return src, uploads, nil
}

// sharedConstants keep the kernel in step with the Go code that it mirrors.
var sharedConstants = []constant{
	{"GAS_CONSTANT", mechanism.GasConstant},
	{"LOG_STANDARD_VOLUME", math.Log(mechanism.GasConstant / mechanism.ReferencePressure)},
	{"SLOTS", kinetics.Slots}, {"TINY", kinetics.Tiny},
	{"LARGEST_ROOT", kinetics.LargestRoot},
	{"ROUNDING_DRIFT", kinetics.RoundingDrift}, {"MOST_RESTORATIONS", kinetics.MostRestorations}, {"UNRESTORABLE", kinetics.Unrestorable},
	{"ELEMENTARY", kinetics.Elementary}, {"THREE_BODY", kinetics.ThreeBody},
	{"FALLOFF_FORM", kinetics.FalloffForm}, {"PLOG_FORM", kinetics.PlogForm},
	{"TROE", kinetics.Troe}, {"TSANG", kinetics.Tsang}, {"SRI", kinetics.SRI},

	{"GAMMA", phi.Gamma}, {"POLES", phi.Poles}, {"SAMPLES", phi.Samples}, {"PROBES", phi.Probes},
	{"KRYLOV_TOLERANCE", phi.Tolerance}, {"RELATIVE", phi.Relative},
	{"RODAS_STAGES", rodas.Stages}, {"RODAS_GAMMA", rodas.Gamma},

	{"SAFETY", job.Safety}, {"MOST_GROWTH", job.MostGrowth}, {"MOST_SHRINKAGE", job.MostShrinkage},
	{"GUARD_SHRINKAGE", job.GuardShrinkage}, {"STRETCH", job.Stretch}, {"SMALLEST_STEP", job.SmallestStep},
	{"MOST_IDLE_STEPS", job.MostIdleSteps}, {"HEADWAY", job.Headway}, {"MOST_STALLED", job.MostStalled}, {"MOST_STEPS", job.MostSteps},
	{"TRACE_FLOOR", job.TraceFloor}, {"RESOLVED_MOTION", job.ResolvedMotion},
	{"REBOUND", job.Rebound}, {"MOST_CORRECTION", job.MostCorrection},
	{"OK", job.OK}, {"NO_IGNITION", job.NoIgnition}, {"NO_EVENT", job.NoEvent}, {"TOO_MANY_STEPS", job.TooManySteps},
	{"STEP_TOO_SMALL", job.StepTooSmall}, {"NOT_FINITE", job.NotFinite},

	{"UNWATCHED", ignition.None}, {"RISE", ignition.Rise}, {"PEAK", ignition.Peak}, {"HEIGHT", ignition.Height},
	{"EXTRAPOLATED", ignition.Extrapolated},
	{"MAX_SLOPE", ignition.MaxSlope}, {"CREST", ignition.Crest}, {"TROUGH", ignition.Trough},
	{"FALL_EXTRAPOLATED", ignition.FallExtrapolated}, {"CHANGE", ignition.Change},
	{"TEMPERATURE_SIGNAL", ignition.Temperature}, {"PRESSURE_SIGNAL", ignition.Pressure},
	{"UNBURNT", ignition.Unburnt}, {"BURNT_OUT", ignition.BurntOut}, {"LEAST_STAGE", ignition.LeastStage},
	{"COOL_FUEL", ignition.CoolFuel}, {"COOL_PROGRESS", ignition.CoolProgress}, {"UNDISSOCIATED", ignition.Undissociated},
	{"HOT_PROGRESS", ignition.HotProgress}, {"DISSOCIATED", ignition.Dissociated}, {"COOL_FLAME", ignition.CoolFlame},
	{"DIP", ignition.Dip}, {"TAIL", ignition.Tail}, {"FAINT", ignition.Faint},
	{"LEAST_RESERVE", ignition.LeastReserve}, {"LEAST_HEATING", ignition.LeastHeating}, {"LEAST_SIGNAL", ignition.LeastSignal},
	{"PEAK_MARGIN", ignition.PeakMargin}, {"PEAK_NOISE", ignition.PeakNoise}, {"SLOPE_MARGIN", ignition.SlopeMargin},
	{"SLOPE_NOISE", ignition.SlopeNoise}, {"FLAT", ignition.Flat}, {"FLAT_TOP", ignition.FlatTop}, {"FLAT_STEP", ignition.FlatStep}, {"SQUEEZE", ignition.Squeeze},

	{"EXCHANGED", exchanged}, {"LOG_RECORDS", logRecords}, {"NO_SYSTEM", noSystem}, {"NO_SUM", noSum},
	{"SYSTEM_DOUBLES", systemDoubles},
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
		{"TEAM", p.team}, {"LONE", p.team == 1}, {"BLOCK", p.block()}, {"UNROLLED", p.unrolled}, {"TAIL_SIZE", p.tail}, {"HAS_TAIL", p.tail > 0}, {"DENSE", p.dense()}, {"RODAS4", p.method == job.Rodas4},
		{"SHORT_OFFSETS", p.matrix.hasShortOffsets()},
		{"SPECIES", t.Species}, {"ELEMENTS", len(t.ElementShares)}, {"FITS_PER_SPECIES", t.FitsPerSpecies},
		{"ROWS", len(t.Rows)}, {"EXTRAS", len(t.Extras)}, {"PRESSURE_ROWS", pressureRows(t)},
		{"FIRST_PAIR", firstPair(t)}, {"PAIRS_AT_ONCE", pairsAtOnce},
		{"EFFICIENCY_BATCH", batch}, {"MOST_EFFICIENCIES", most},
		{"SIZE", p.size()}, {"MOVING", p.moving()}, {"BORDER", p.border()}, {"MATRIX_ENTRIES", p.matrix.entries}, {"KRYLOV_LIMIT", p.krylovLimit()},
		{"FORWARD_STAGE", p.forwardStage}, {"BACKWARD_STAGE", p.backwardStage}, {"STAGES", len(p.sweeps.firstRounds) - 1},
		{"INDEXED_START", p.memory.indexedStart}, {"SOLVER_DOUBLES", p.memory.doubles}, {"PARKED_BYTES", p.parkedBytes()},
	}
}

func (p *plan) kernelTables(n near) []table {
	t := p.tables
	fitsByRange, fitLimits := fitTables(t)
	fits := newTable("Fit", "fits", fitsByRange).byColumns()
	if p.unrolled { // a warp then reads one species at a time
		fits.storage = inConstantMemory
	}
	movingPlaces, _ := p.movingPlaces()
	tables := []table{
		newTable("Pole", "poles", shifts()).in(inConstantMemory), newTable("double", "headrooms", headrooms()).in(inConstantMemory),
		newTable("double", "rodas_rows", rodasRows()).in(inConstantMemory),
		newTable("double", "rodas_dense", slices.Concat(rodas.Dense[0][:], rodas.Dense[1][:], rodas.Dense[2][:])).in(inConstantMemory),
		newTable("Pair", "pairs", pairTable(t)).byColumns(),
		fits, newTable("double", "fit_limits", fitLimits), newTable("double", "weights", t.Weights), newTable("double", "valences", t.Valences),
		newTable("double", "inverse_weights", inverseWeights(t)), newTable("double", "pending_valences", t.PendingValences),
		newTable("double", "element_shares", slices.Concat(t.ElementShares...)), newTable("bool", "sublinear", t.Sublinear),
		newTable("Row", "rows", t.Rows).byColumns(), newTable("Extra", "extras", t.Extras).byColumns(),
		newTable("RowSource", "row_sources", rowSources(t)), newTable("int", "moving_places", movingPlaces),
		newTable("int", "near_partials", n.partials), newTable("int", "near_factors", n.factors),
		newTable("Term", "terms", t.Terms), newTable("Term", "efficiencies", efficiencyTable(t)),
		newTable("Falloff", "falloffs", t.Falloffs).byColumns(), newTable("Span", "plogs", t.Plogs),
		newTable("PlogLevel", "plog_levels", t.PlogLevels), newTable("Arrhenius", "plog_rates", t.PlogRates),
		newTable("Chebyshev", "chebyshevs", t.Chebyshevs), newTable("double", "coefficients", t.Coefficients),
		newTable("BurkeCollider", "burke_colliders", t.BurkeColliders),
		newTable("int", "positions", p.matrix.Position), newTable("int", "order", p.matrix.Order),
		newTable("unsigned", "tile_offsets", p.matrix.tileOffsets(p.layout)),
	}
	return slices.Concat(tables, rowShares(t, p.team), p.sweeps.tables(), p.net.tables("net", p.unrolled), p.jacobian.tables("jacobian", p.unrolled))
}

// shifts lists, for each τ, the poles and then the growth probes.
func shifts() (poles []phi.Pole) {
	for _, third := range phi.Approximant() {
		poles = append(poles, third[:]...)
		for probe := range phi.Probes {
			poles = append(poles, phi.Pole{Shift: complex(phi.ProbeShift(probe), 0)})
		}
	}
	return poles
}

func headrooms() (rooms []float64) {
	for probe := range phi.Probes {
		rooms = append(rooms, phi.Headroom(probe))
	}
	return rooms
}

// rodasRows has each stage's row of A and then that of C.
func rodasRows() (rows []float64) {
	for s := range rodas.Stages {
		rows = slices.Concat(rows, rodas.A[s][:], rodas.C[s][:])
	}
	return rows
}
