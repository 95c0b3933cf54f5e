package chemked

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/exp4/exp4/internal/units"
)

var (
	// Points differ in whether they have these, so one without may mean to go without.
	drivingKeys = append([]string{"pressure-rise"}, historyKeys...)
	// These describe a piston's travel too little to simulate it.
	pistonKeys = []string{"compression-ratio", "stroke", "clearance"}
	pointKeys  = slices.Concat(drivingKeys, pistonKeys, []string{
		"temperature", "pressure", "composition", "ignition-type", "ignition-delay", "first-stage-ignition-delay",
		"compression-time", "compressed-temperature", "compressed-pressure",
		// The composition settles the first, and a closed adiabatic reactor has no size.
		"equivalence-ratio", "reactor-volume", "reactor-length", "reactor-diameter",
	})
)

func (r *reader) readFile(top node) {
	file := top.mapping()
	if kind := file.get("experiment-type"); kind.present() && kind.phrase() != "ignition delay" {
		r.file.OtherType = cmp.Or(kind.text(), "none")
		return
	}
	items := file.need("datapoints").list()
	switch {
	case len(items) == 0:
		file.get("datapoints").fail("there are no datapoints")
	case len(items) > maxPoints:
		file.get("datapoints").fail("more datapoints than the limit of %d", maxPoints)
	}
	if r.err != nil {
		return
	}
	aliased := map[*yaml.Node]bool{}
	findAliased(top.value, aliased)
	file.expect(append(file.anchorKeys(aliased), "experiment-type", "apparatus", "common-properties", "datapoints")...)
	r.file.ShockTube = isShockTube(file.need("apparatus").mapping())
	common := file.get("common-properties").properties()
	common.expect(append(common.anchorKeys(aliased), pointKeys...)...)

	points := make([]point, len(items))
	for i, item := range items {
		item.key = "the datapoint"
		points[i] = point{item.properties(), common}
		for _, key := range drivingKeys {
			if own := points[i].own.get(key); own.present() && own.value == common.get(key).value {
				delete(common.fields, key)
			}
		}
	}
	ofFile := r.refusal
	for _, p := range points {
		r.refusal = ofFile
		r.file.Points = append(r.file.Points, p.read())
	}
}

func isShockTube(apparatus mapping) bool {
	apparatus.expect("kind", "mode", "inner-diameter", "diameter", "length")
	for _, mode := range apparatus.get("mode").listed() {
		if phrase := mode.phrase(); phrase != "" && strings.TrimSuffix(phrase, " shock") != "reflected" {
			mode.refuse("the mode %.60q is not simulated; only the gas at rest behind a reflected shock is", phrase)
		}
	}
	return apparatus.need("kind").choice("shock tube", "rapid compression machine") == "shock tube"
}

// properties is a point's mapping, joined by the keys of its rcm-data, which were the
// point's own before version 0.4.
func (n node) properties() mapping {
	m := n.mapping()
	machine := m.get("rcm-data").mapping()
	delete(m.fields, "rcm-data")
	for _, key := range slices.Sorted(maps.Keys(machine.fields)) {
		if value := machine.get(key); value.present() {
			m.get(key).fail("the key %.60q is given here and in rcm-data", key)
			m.fields[key] = value
		}
	}
	return m
}

// point is a datapoint, with the properties that it takes unless it has its own.
type point struct{ own, common mapping }

func (p point) get(key string) node {
	if own := p.own.get(key); own.present() {
		return own
	}
	return p.common.get(key)
}

// quantity may have its value from the point and its uncertainty from the common properties.
func (p point) quantity(key string) quantity {
	q, common := p.own.get(key).quantity(), p.common.get(key).quantity()
	if !q.uncertainty.present() && (!q.value.present() || !common.value.present()) {
		q.uncertainty = common.uncertainty
	}
	if !q.value.present() {
		q.value = common.value
	}
	return q
}

func (p point) need(key string, kind units.Kind) Measure {
	q := p.quantity(key)
	if !q.value.present() {
		p.own.fail("the datapoint lacks %s", key)
	}
	return q.positive(kind)
}

func (p point) read() Point {
	p.own.expect(pointKeys...)
	if !p.get("composition").present() {
		p.own.need("composition")
	}
	read := Point{
		Line:            p.own.line(),
		T:               p.need("temperature", units.Temperature),
		P:               p.need("pressure", units.Pressure),
		Composition:     readComposition(p.get("composition").mapping()),
		Criterion:       readCriterion(p.get("ignition-type").mapping()),
		Delay:           p.need("ignition-delay", units.Time),
		FirstStage:      p.quantity("first-stage-ignition-delay").positive(units.Time),
		PressureRise:    p.quantity("pressure-rise").signed(units.Rate).Value,
		History:         p.volumeHistory(),
		CompressionTime: p.quantity("compression-time").positive(units.Time).Value,
		CompressedT:     p.quantity("compressed-temperature").positive(units.Temperature),
		CompressedP:     p.quantity("compressed-pressure").positive(units.Pressure),
	}
	if read.History == nil && read.CompressedT.Value == 0 && read.CompressedP.Value == 0 {
		for _, key := range pistonKeys {
			p.get(key).refuse("%s does not give the compressed state; add compressed-pressure or a volume history, "+
				"or remove it if temperature and pressure are that state", key)
		}
	}
	read.Refusal = p.own.refusal
	return read
}

var (
	// wholes are what the amounts of each kind of composition add up to.
	wholes = map[string]float64{"mole fraction": 1, "mass fraction": 1, "mole percent": 100}
	// concentrations are the other kinds, each named by its unit.
	concentrations = []string{"mol/cm3", "mol/dm3", "mol/l", "mol/m3"}
)

func readComposition(m mapping) (c Composition) {
	m.expect("kind", "species")
	kind := m.need("kind").choice(append(slices.Sorted(maps.Keys(wholes)), concentrations...)...)
	c.ByMass = kind == "mass fraction"
	sum, whole, seen := 0.0, wholes[kind], map[string]bool{}
	for _, item := range m.need("species").list() {
		species := item.mapping()
		// The name alone finds the species in the mechanism, which is the thing on trial.
		species.expect("species-name", "amount", "inchi", "inchikey", "smiles", "cas", "atomic-composition", "elemental-composition", "thermo")
		species.get("thermo").warn("the mechanism's thermo data are used, not those of this file")
		name, amount := species.need("species-name"), species.need("amount").quantity().value
		if !amount.present() {
			species.fail("the amount has no value")
		}
		a := Amount{name.line(), name.text(), amount.number()}
		if seen[a.Name] {
			name.fail("the species %.60q is given twice", a.Name)
		}
		c.Species, seen[a.Name], sum = append(c.Species, a), true, sum+a.Value
	}
	switch {
	case sum == 0 || math.IsInf(sum, 0):
		m.fail("the amounts add up to %g", sum)
	case whole == 0:
		kilomoles, _ := units.Concentration.CanteraFactor(kind) // any other kind is refused above
		c.Concentration = sum * units.Tidy(1e3*kilomoles)
	case math.Abs(sum/whole-1) > 1e-3:
		m.warn("the amounts add up to %.6g, not %g, and are divided by their sum", sum, whole)
	}
	return c
}

func readCriterion(m mapping) Criterion {
	m.expect("type", "target", "amount")
	c := Criterion{Line: m.line(), Type: m.need("type").phrase()}
	// Files converted from ReSpecTh end each target with a semicolon.
	c.Target = strings.TrimSuffix(m.need("target").text(), ";")
	c.Amount = m.get("amount").quantity().value.number()
	return c
}
