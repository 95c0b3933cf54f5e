package engine

// Batch is a set of independent systems. Each of its slices is one of the Inputs.
type Batch struct {
	T, P []float64 // in K and Pa, one of each per system
	// Y holds a row of mass fractions per system, in the mechanism's order. Each
	// row is divided by its sum.
	Y []float64
	// Offset is the number of systems that came before this batch. Logs and
	// errors call the first system Offset+1.
	Offset int

	// The rest may be nil.

	// Multipliers scales one reaction of each system.
	Multipliers []Multiplier
	// Factors holds a row per system, with a factor for every reaction.
	Factors []float64
	// StepSizes holds the first step, in s, that each system tries. The solver replaces 0,
	// or less than 1e-40. A cell's Outcome.StepSize suits its next Advance.
	StepSizes []float64
	// Durations holds the time, in s, by which Advance takes each system forward, in place
	// of its dt. With 0, a system stays as it is. No other call reads them.
	Durations []float64
	// Volumes drives each system of a DrivenVolume reactor.
	Volumes []Volume
	// Sources holds a row per system, with the mass that each species gains, in 1/s, and EnergySources
	// the energy that the system gains, in W/kg. Both are per kg of its starting mass, and need Options.Sources.
	Sources, EnergySources []float64
	// ResidenceTimes holds the mass over the mass flow, in s, of each Stirred reactor. InletT and
	// InletY are what feeds it; with nil, that is its starting state.
	ResidenceTimes, InletT, InletY []float64
	// Velocities holds the speed, in m/s, at which each PlugFlow is entered.
	Velocities []float64
}

// Inputs declares the columns of a Batch.
var Inputs = []Column{
	numbers("T", State, func(j *Job) *[]float64 { return &j.T }, one, positive("temperature", "K")),
	numbers("P", State, func(j *Job) *[]float64 { return &j.P }, one, positive("pressure", "Pa")),
	numbers("Y", State, func(j *Job) *[]float64 { return &j.Y }, perSpecies, fractionBounds),
	column("multipliers", Input, func(j *Job) *[]Multiplier { return &j.Multipliers }, one, CheckMultiplier),
	numbers("factors", Input, func(j *Job) *[]float64 { return &j.Factors }, perReaction, factorBounds),
	numbers("step_sizes", Input, func(j *Job) *[]float64 { return &j.StepSizes }, one, stepSizeBounds),
	numbers("durations", Input, func(j *Job) *[]float64 { return &j.Durations }, one, durationBounds),
	column("volumes", HostOnly, func(j *Job) *[]Volume { return &j.Volumes }, one, nil),
	numbers("sources", Input, func(j *Job) *[]float64 { return &j.Sources }, perSpecies, sourceBounds),
	numbers("energy_sources", Input, func(j *Job) *[]float64 { return &j.EnergySources }, one, sourceBounds),
	numbers("residence_times", Input, func(j *Job) *[]float64 { return &j.ResidenceTimes }, one, residenceTimeBounds),
	numbers("inlet_T", HostOnly, func(j *Job) *[]float64 { return &j.InletT }, one, positive("inlet temperature", "K")),
	numbers("inlet_Y", HostOnly, func(j *Job) *[]float64 { return &j.InletY }, perSpecies, fractionBounds),
	numbers("velocities", Input, func(j *Job) *[]float64 { return &j.Velocities }, one, between("velocity", "m/s", 1e-15, 1e15)),
}

// Len is the number of systems.
func (b Batch) Len() int { return len(b.T) }

// Slice gives the systems from one index up to another, in the same memory.
func (b Batch) Slice(from, to int) Batch { return (&Job{Batch: b}).Slice(from, to).Batch }

// Select copies some systems, counted from 0, into a new batch.
func (b Batch) Select(systems ...int) Batch { return (&Job{Batch: b}).Select(systems).Batch }
