//go:build cgo && unix

package main

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/mixture"
)

// specKeywords are Python's names for the fields of a mixture.Spec.
var specKeywords = map[string]string{"Fuel": "fuel", "Oxidizer": "oxidizer", "Moles": "X", "Masses": "Y", "Diluent": "diluent"}

// mix gives a row of fractions for each phi, on the basis X or Y.
func mix(r request) error {
	gas, err := mixture.New(r.mechanism, mixture.Spec{
		Fuel: r.in.text("fuel"), Oxidizer: r.in.text("oxidizer"), Moles: r.in.text("X"), Masses: r.in.text("Y"), Diluent: r.in.text("diluent"),
	})
	if bad, inText := errors.AsType[*mixture.SpecError](err); inText {
		return engine.InputErrorf("%s: %v", specKeywords[bad.Field], bad.Err)
	} else if err != nil {
		return engine.InputErrorf("%v", err)
	}
	for _, phi := range r.in.numbers("phi") {
		if !(phi >= 0) || math.IsInf(phi, 1) {
			return engine.InputErrorf("phi is %g, and not an equivalence ratio", phi)
		}
		fractions := gas.MassFractions(phi)
		if r.in.text("basis") == "X" {
			mixture.MassToMoles(r.mechanism, fractions)
		}
		r.out.addNumbers("fractions", fractions...)
	}
	return nil
}

// convertFractions takes rows of amounts from one basis, X or Y, to fractions on another.
func convertFractions(r request) error {
	given, wanted := r.in.text("given"), r.in.text("basis")
	fractions := slices.Clone(r.in.numbers("amounts"))
	for row := range slices.Chunk(fractions, len(r.mechanism.Species)) {
		if lowest := floats.Min(row); floats.Sum(row) < 0 || lowest < engine.LowestFraction*floats.Norm(row, 1) {
			return engine.InputErrorf("%s holds the negative amount %g", given, lowest)
		}
		switch wanted {
		case given:
			mixture.Normalize(row)
		case "X":
			mixture.MassToMoles(r.mechanism, row)
		default:
			mixture.MolesToMass(r.mechanism, row)
		}
	}
	r.out["fractions"] = bytesOf(fractions)
	return nil
}
