package mixture_test

import (
	"fmt"
	"log"

	"github.com/exp4/exp4/mechanism"
	"github.com/exp4/exp4/mixture"
)

// must ends the program at an error, to keep the examples short.
func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// show prints the species that are present.
func show(m *mechanism.Mechanism, label string, fractions []float64) {
	fmt.Print(label)
	for k, fraction := range fractions {
		if fraction > 0 {
			fmt.Printf(" %s %.4f", m.Species[k].Name, fraction)
		}
	}
	fmt.Println()
}

// The mass fractions of hydrogen in air, lean and stoichiometric.
func Example() {
	m := must(mechanism.Load("../testdata/h2o2.yaml", mechanism.Options{}))
	gas := must(mixture.New(m, mixture.Spec{Fuel: "H2"}))
	show(m, "phi 0.5:", gas.MassFractions(0.5))
	show(m, "phi 1:", gas.MassFractions(1))
	// Output:
	// phi 0.5: H2 0.0145 O2 0.2296 N2 0.7559
	// phi 1: H2 0.0285 O2 0.2264 N2 0.7451
}

// A shock tube's mixture, in 97% argon.
func ExampleNew_diluted() {
	m := must(mechanism.Load("../testdata/h2o2.yaml", mechanism.Options{}))
	gas := must(mixture.New(m, mixture.Spec{Fuel: "H2", Oxidizer: "O2", Diluent: "AR:97%"}))
	fractions := gas.MassFractions(1)
	show(m, "by mass:", fractions)
	mixture.MassToMoles(m, fractions)
	show(m, "by moles:", fractions)
	// Output:
	// by mass: H2 0.0010 O2 0.0082 AR 0.9908
	// by moles: H2 0.0200 O2 0.0100 AR 0.9700
}

// The adiabatic flame temperature of hydrogen in air.
func ExampleEquilibrator() {
	m := must(mechanism.Load("../testdata/h2o2.yaml", mechanism.Options{}))
	y := must(mixture.New(m, mixture.Spec{Fuel: "H2"})).MassFractions(1)
	temperature, _, err := mixture.NewEquilibrator(m).Equilibrate(mixture.HP, 300, 101325, y)
	fmt.Printf("%.1f K, %v\n", temperature, err)
	// Output: 2387.6 K, <nil>
}

func ExampleParse() {
	m := must(mechanism.Load("../testdata/h2o2.yaml", mechanism.Options{}))
	show(m, "by moles:", must(mixture.Parse(m, "H2:500ppm, O2:1%, Ar:balance")))
	_, err := mixture.Parse(m, "H2:500ppm, O2:1%")
	fmt.Println(err)
	// Output:
	// by moles: H2 0.0005 O2 0.0100 AR 0.9895
	// the amounts add up to 1.05%; with a unit they must make 100%, or leave the rest to a gas, as in N2:balance
}
