package main

import (
	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/cli"
	"github.com/exp4/exp4/internal/cli/table"
	"github.com/exp4/exp4/internal/units"
)

// defineVolume declares the flags that say what fixes a closed reactor's density.
func defineVolume(job *cli.Job) {
	var reactor, history string
	o := &job.Options
	defineChoice(job, &reactor, []string{"pressure", "volume"}, "reactor", "KIND", "what stays constant")
	job.Flags.Lookup("reactor").DefValue = "pressure" // the variable stays empty, since the next flags change the default
	job.DefineInput(&history, "volume-history", "t,V table that drives the volume")
	job.Flags.Var(cli.Value(&o.PressureRise, "A", units.Rate.Parse), "pressure-rise", "dP/dt over P of the unreacted gas, per second or as in 2%/ms")
	job.OnParsed(func() error {
		switch rises := job.Flags.Changed("pressure-rise"); {
		case history != "" && o.PressureRise != 0:
			return cli.BadInputf("--volume-history and --pressure-rise both drive the volume; give one")
		case reactor == "pressure" && (history != "" || rises):
			return cli.BadInputf("--reactor pressure contradicts --volume-history and --pressure-rise, which set the volume")
		case reactor == "volume":
			o.Reactor = exp4.ConstantVolume
		case history == "" && rises && o.PressureRise == 0:
			o.Reactor = exp4.ConstantVolume
			return job.Flags.Set("reactor", "volume") // for the job's identity, which leaves out a rise of 0
		}
		if history == "" {
			return nil
		}
		in, err := job.Open(history, "the volume history")
		if err == nil {
			o.VolumeHistory, err = table.ReadVolumeHistory(in, in.Name)
		}
		return cli.BadInput(err)
	})
}

// defineHeat declares the flags that say what fixes a reactor's temperature.
func defineHeat(job *cli.Job) {
	o := &job.Options
	job.Flags.BoolVar(&o.Isothermal, "isothermal", false, "hold the temperature")
	job.Flags.Var(cli.Value(&o.HeatLoss, "H", units.HeatLoss.Parse), "heat-loss", "lose H·(T − TW) watts per m³ of gas, with H in W/m³/K")
	job.Flags.Var(cli.PositiveValue(&o.WallTemperature, "TW", units.Temperature), "wall-temperature", "TW for --heat-loss (default: each system's starting T)")
	job.OnParsed(func() error {
		switch {
		case o.Isothermal && hasWall(job):
			return cli.BadInputf("--isothermal holds T, and so contradicts --heat-loss and --wall-temperature")
		case o.WallTemperature > 0 && !job.Flags.Changed("heat-loss"):
			return cli.BadInputf("--wall-temperature needs --heat-loss, which says how fast the wall takes up heat")
		case o.HeatLoss < 0:
			return cli.BadInputf("--heat-loss cannot be negative; a --wall-temperature above T heats the gas")
		}
		return nil
	})
}

// hasWall reports whether either flag of the wall is given.
func hasWall(job *cli.Job) bool {
	return job.Flags.Changed("heat-loss") || job.Flags.Changed("wall-temperature")
}
