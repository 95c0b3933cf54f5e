//go:build cgo && unix

package main

import "github.com/exp4/exp4"

func listDevices(r request) error {
	if err := followEnvironment(); err != nil {
		return err
	}
	for _, d := range exp4.Devices() {
		unusable := ""
		if d.Unusable != nil {
			unusable = d.Unusable.Error()
		}
		r.out.addTexts("name", d.Name)
		r.out.addTexts("description", d.Description)
		r.out.addTexts("unusable", unusable)
	}
	return nil
}

func describeMechanism(r request) error {
	r.out.addTexts("phase", r.mechanism.Phase)
	for _, element := range r.mechanism.Elements {
		r.out.addTexts("elements", element.Symbol)
	}
	return nil
}

func listNetCoefficients(r request) error {
	contributions, err := exp4.Contributions(r.mechanism, r.in.text("species"))
	for _, q := range contributions {
		r.out.addNumbers("coefficients", q.Coefficient())
	}
	return err
}

func listCollisionExcesses(r request) error {
	for _, e := range exp4.CollisionExcesses(r.mechanism) {
		r.out.addCount("reaction", e.Reaction)
		r.out.addFlag("reverse", e.Reverse)
		r.out.addNumbers("ratio", e.Ratio)
		r.out.addNumbers("T", e.T)
		r.out.addNumbers("P", e.P)
	}
	return nil
}
