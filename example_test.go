package exp4_test

import (
	"context"
	"fmt"
	"log"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/mechanism"
)

// hydrogenInAir gives a solver, and a stoichiometric mixture at 1 atm for each temperature.
func hydrogenInAir(temperatures ...float64) (*exp4.Solver, exp4.Batch) {
	m, err := mechanism.Load("testdata/h2o2.yaml", mechanism.Options{})
	if err != nil {
		log.Fatal(err)
	}
	solver, err := exp4.NewSolver(m, exp4.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fractions := map[string]float64{"H2": 0.0285, "O2": 0.2264, "N2": 0.7451}
	batch := exp4.Batch{T: temperatures}
	for range temperatures {
		batch.P = append(batch.P, 101325)
		for _, species := range m.Species {
			batch.Y = append(batch.Y, fractions[species.Name])
		}
	}
	return solver, batch
}

func release(solver *exp4.Solver) {
	if err := solver.Close(); err != nil {
		log.Print(err)
	}
}

func ExampleSolver_Advance() {
	solver, cells := hydrogenInAir(900, 1200, 1500)
	defer release(solver)

	results, err := solver.Advance(context.Background(), cells, 1e-4)
	if err != nil {
		log.Fatal(err)
	}
	for i, outcome := range results.Outcomes {
		fmt.Printf("%s, %.0f K\n", outcome.Status, cells.T[i])
	}
	// Output:
	// ok, 900 K
	// ok, 2419 K
	// ok, 2688 K
}

func ExampleSolver_Ignite() {
	solver, mixtures := hydrogenInAir(500, 1000, 1200)
	defer release(solver)

	// The zero Ignition is the steepest rise in temperature; see ParseIgnition for others.
	results, err := solver.Ignite(context.Background(), mixtures, exp4.Ignition{}, 1)
	if err != nil {
		log.Fatal(err)
	}
	for i, outcome := range results.Outcomes {
		fmt.Printf("%.0f K: %s, %.1e s\n", mixtures.T[i], outcome.Status, results.Delays[i].Main)
	}
	// Output:
	// 500 K: no-ignition, NaN s
	// 1000 K: ok, 3.1e-04 s
	// 1200 K: ok, 4.5e-05 s
}

func ExampleSolver_Run() {
	solver, reactor := hydrogenInAir(1200)
	defer release(solver)

	_, err := solver.Run(context.Background(), reactor, 1e-4, 25e-6, func(t, temperature, _ float64, _ []float64) error {
		_, err := fmt.Printf("%.0f µs: %.0f K\n", t*1e6, temperature)
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// 0 µs: 1200 K
	// 25 µs: 1200 K
	// 50 µs: 1771 K
	// 75 µs: 2237 K
	// 100 µs: 2419 K
}
