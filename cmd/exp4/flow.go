package main

import (
	"context"
	"slices"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/cli"
	"github.com/exp4/exp4/internal/cli/plot"
	"github.com/exp4/exp4/internal/cli/table"
	"github.com/exp4/exp4/internal/units"
)

var flowCommand = command{
	name:     "flow",
	operands: []string{"MECH"},
	required: []string{"velocity"},
	usage:    "(MIXTURE | --states FILE) --velocity U (--length L | --at GRID) [flags]",
	summary:  "Follow plug flows along a tube",
	details: `Writes x,t,T,P,Y_*, where t is the time of flight: a row at the inlet and one per step or per --every, or a row at each
distance of --at. The pressure and the cross-section are constant. Grids and tables add the columns that they do in run.
` + mixtureHelp + "\n" + gridHelp,
	examples: []string{
		"exp4 flow gri30.yaml -T 1400 -P 1atm --phi 1 --fuel CH4 --velocity 20 --length 10cm --plot tube.png",
		"exp4 flow gri30.yaml -T 900:1300:20 -P 1atm -X CH4:1000ppm,O2:2%,N2:balance --isothermal --velocity 50cm/s --at 20cm --basis mole",
		"exp4 flow gri30.yaml -T 300 -P 1atm --phi 1 --fuel CH4 --diluent AR:0.99 --velocity 0.5 --temperature-profile oven.csv --length 1 --every 1cm",
	},
	define: func(job *cli.Job) action {
		t := new(tube)
		c := &trajectories{course: t}
		t.define(job, &c.span)
		c.define(job)
		defineOpenSolver(job, exp4.PlugFlow)
		job.DefineStepLog()
		return c.run
	},
}

// tube is the course of a plug flow.
type tube struct {
	velocity float64
	profile  string
}

func (t *tube) define(job *cli.Job, span *spanFlags) {
	t.defineFlags(job)
	span.defineDistances(job)
	job.OnParsed(func() error { return t.readProfile(job, span.end()) })
}

func (t *tube) defineFlags(job *cli.Job) {
	job.Flags.Var(cli.PositiveValue(&t.velocity, "U", units.Velocity), "velocity", "speed of the gas that enters, at its T and P, in m/s or as in 40cm/s")
	job.DefineInput(&t.profile, "temperature-profile", "x,T table that sets the temperature along the tube")
}

func (t *tube) readProfile(job *cli.Job, length float64) error {
	switch {
	case t.profile == "":
		return nil
	case job.Options.Isothermal:
		return cli.BadInputf("--temperature-profile and --isothermal both set T; give one")
	case hasWall(job):
		return cli.BadInputf("--temperature-profile sets T, and so contradicts --heat-loss and --wall-temperature")
	}
	in, err := job.Open(t.profile, "the temperature profile")
	if err != nil {
		return cli.BadInput(err)
	}
	profile, err := table.ReadTemperatureProfile(in, in.Name)
	if err != nil {
		return cli.BadInput(err)
	}
	if first, last := profile[0].X, profile[len(profile)-1].X; first > 0 || last < length {
		cli.Say("warning: %s covers %g to %g m of a tube of %g m; T is constant outside that", in.Name, first, last, length)
	}
	job.Options.TemperatureProfile = profile
	return nil
}

func (*tube) axes() []plot.Coordinate { return []plot.Coordinate{plot.Distance, plot.Time} }

func (t *tube) enter(b exp4.Batch) exp4.Batch {
	b.Velocities = slices.Repeat([]float64{t.velocity}, b.Len())
	return b
}

func (t *tube) sample(ctx context.Context, s *exp4.Solver, b exp4.Batch, distances []float64, dst *exp4.Batch) (placeOf, exp4.Results, error) {
	times, results, err := s.Flow(ctx, t.enter(b), distances, dst)
	return func(axis, i int) float64 { return place{distances[i%len(distances)], times[i]}[axis] }, results, err
}

func (t *tube) follow(ctx context.Context, s *exp4.Solver, b exp4.Batch, span spanFlags, visit visitor) (exp4.Results, error) {
	return s.FlowSteps(ctx, t.enter(b), span.until, func(x, time, temperature float64, y []float64) error {
		return visit(place{x, time}, temperature, b.P[0], y)
	})
}
