package study_test

import (
	"context"
	"fmt"
	"log"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/mechanism"
	"github.com/exp4/exp4/mixture"
	"github.com/exp4/exp4/study"
	"github.com/exp4/exp4/study/chemked"
)

// must ends the program at an error, to keep the examples short.
func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// hydrogenInAir gives a model, and a stoichiometric mixture at 1200 K and 1 atm.
func hydrogenInAir() (study.Model, exp4.Batch) {
	m := must(mechanism.Load("../testdata/h2o2.yaml", mechanism.Options{}))
	gas := must(mixture.New(m, mixture.Spec{Fuel: "H2"}))
	model := study.Model{Mechanism: m, Options: exp4.Options{Device: "cpu", Method: exp4.MethodRodas4}}
	return model, exp4.Batch{T: []float64{1200}, P: []float64{101325}, Y: gas.MassFractions(1)}
}

func ExampleModel_Sensitivity() {
	model, conditions := hydrogenInAir()
	found := must(model.Sensitivity(context.Background(), conditions, study.DefaultStep))
	values := found[0].Values
	for _, r := range study.Rank(values)[:3] {
		fmt.Printf("%+.2f %s\n", values[r], model.Mechanism.Reactions[r].Equation)
	}
	// Output:
	// -0.78 H + O2 <=> O + OH
	// -0.16 H2 + O <=> H + OH
	// -0.07 H2 + OH <=> H + H2O
}

// Every rate is taken to be known within a factor of 2.
func ExampleModel_Uncertainty() {
	model, conditions := hydrogenInAir()
	model.Ignition = "peak:OH"
	found := must(model.Uncertainty(context.Background(), conditions, study.UncertaintyOptions{Samples: 200, Seed: 2}))
	q := found[0].Quantiles
	fmt.Printf("the median is %.0f µs, and 95%% lie from %.0f to %.0f µs\n", 1e6*q[2], 1e6*q[0], 1e6*q[4])
	// Output:
	// the median is 105 µs, and 95% lie from 81 to 145 µs
}

// The errors are in units of the model's own tolerances, which are the default ones here.
func ExampleModel_Accuracy() {
	model, cells := hydrogenInAir()
	found := must(model.Accuracy(context.Background(), cells, 1e-4, study.AccuracyOptions{Tolerances: []float64{1e-2, 1e-8}}))
	for _, run := range found.Runs {
		fmt.Printf("rtol %g: within the tolerances: %t\n", run.RTol, run.Worst < 1)
	}
	// Output:
	// rtol 0.01: within the tolerances: false
	// rtol 1e-08: within the tolerances: true
}

func ExampleModel_Validate() {
	file := must(chemked.Load("../testdata/chemked/Chaumeix_2007_st_p221kPa.yaml"))
	model, _ := hydrogenInAir()
	found := must(model.Validate(context.Background(), []*chemked.File{file}, study.ValidationOptions{}))
	for _, c := range found.Cases()[:2] {
		fmt.Printf("%.0f K: measured %.0f µs, simulated %.0f µs\n", c.Start.T, 1e6*c.Point.Delay.Value, 1e6*c.Simulated.Main)
	}
	score := found.Cases().Score()
	fmt.Printf("%d points, with an rms log error of %.2f\n", score.Compared, score.RMS)
	// Output:
	// 1164 K: measured 472 µs, simulated 894 µs
	// 1165 K: measured 448 µs, simulated 891 µs
	// 5 points, with an rms log error of 0.27
}
