package mechanism

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

const maxNameLength = 256

// Options says which parts of which files make up a mechanism.
type Options struct {
	// Phase names the phase of a YAML file; the default is the first.
	Phase string
	// Thermo is the path of a CHEMKIN file's thermodynamic data.
	Thermo string
}

type yamlReaction struct {
	Equation, Type string
	Rate           map[string]float64 `yaml:"rate-constant"`
	Low            map[string]float64 `yaml:"low-P-rate-constant"`
	High           map[string]float64 `yaml:"high-P-rate-constant"`
	Troe           map[string]float64 `yaml:"Troe"`
	Efficiencies   map[string]float64
	Default        *float64       `yaml:"default-efficiency"`
	Rest           map[string]any `yaml:",inline"`
}

type yamlFile struct {
	Units  map[string]string
	Phases []struct {
		Name, Thermo      string
		Elements, Species []string
	}
	Species []struct {
		Name        string
		Composition map[string]float64
		Thermo      struct {
			Model  string
			Ranges []float64 `yaml:"temperature-ranges"`
			Data   [][7]float64
		}
	}
	Reactions []yaml.Node
}

// Load reads and verifies the mechanism in a Cantera YAML file.
func Load(path string, o Options) (*Mechanism, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	fail := func(line int, format string, args ...any) (*Mechanism, error) {
		return nil, Problems{{path, line, fmt.Sprintf(format, args...)}}
	}
	var f yamlFile
	if err := yaml.Unmarshal(text, &f); err != nil {
		return fail(0, "%v", err)
	}
	if f.Units["length"] != "cm" || f.Units["quantity"] != "mol" || f.Units["activation-energy"] != "cal/mol" {
		return fail(0, "units %v are not supported", f.Units)
	}
	for len(f.Phases) > 0 && o.Phase != "" && f.Phases[0].Name != o.Phase {
		f.Phases = f.Phases[1:]
	}
	if len(f.Phases) == 0 || f.Phases[0].Thermo != "ideal-gas" {
		return fail(0, "no ideal-gas phase %s", o.Phase)
	}
	phase := f.Phases[0]
	m := &Mechanism{Phase: phase.Name, Species: make([]Species, len(phase.Species))}
	for _, e := range phase.Elements {
		m.Elements = append(m.Elements, Element{e, atomicWeights[e]})
	}
	for _, s := range f.Species {
		k := slices.Index(phase.Species, s.Name)
		if k < 0 {
			continue
		}
		if s.Thermo.Model != "NASA7" || len(s.Thermo.Ranges) != len(s.Thermo.Data)+1 {
			return fail(0, "the %s data of %s are not supported", s.Thermo.Model, s.Name)
		}
		out := &m.Species[k]
		out.Name = s.Name
		for _, e := range m.Elements {
			out.Atoms = append(out.Atoms, s.Composition[e.Symbol])
			out.Weight += s.Composition[e.Symbol] * e.Weight
		}
		for i, a := range s.Thermo.Data {
			fit := ThermoFit{TMin: s.Thermo.Ranges[i], TMax: s.Thermo.Ranges[i+1]}
			copy(fit.A[2:], a[:])
			out.Thermo = append(out.Thermo, fit)
		}
	}
	for _, n := range f.Reactions {
		if err := m.addReaction(&n); err != nil {
			return fail(n.Line, "%v", err)
		}
	}
	return m, nil
}

func (m *Mechanism) addReaction(n *yaml.Node) error {
	var y yamlReaction
	if err := n.Decode(&y); err != nil {
		return err
	}
	for key := range y.Rest {
		if key != "duplicate" && key != "note" {
			return fmt.Errorf("%s is not supported", key)
		}
	}
	r := Reaction{Equation: y.Equation}
	side, count, order := &r.Reactants, 1.0, 0.0
	for _, word := range strings.Fields(y.Equation) {
		if x, err := strconv.ParseFloat(word, 64); err == nil {
			count = x
			continue
		}
		switch word {
		case "+":
		case "<=>", "=", "=>":
			side, r.Reversible = &r.Products, word != "=>"
		case "M", "(+M)":
			r.Collider = &Collider{Default: 1}
		default:
			k, err := m.SpeciesIndex(word)
			if err != nil {
				return err
			}
			if i := slices.IndexFunc(*side, func(t Term) bool { return t.Species == k }); i >= 0 {
				(*side)[i].Value += count
			} else {
				*side = append(*side, Term{k, count})
			}
			if side == &r.Reactants {
				order += count
			}
			count = 1
		}
	}
	if r.Collider != nil {
		order++
		if y.Default != nil {
			r.Collider.Default = *y.Default
		}
		for k, s := range m.Species {
			if x, ok := y.Efficiencies[s.Name]; ok {
				r.Collider.Efficiencies = append(r.Collider.Efficiencies, Term{k, x})
			}
		}
	}
	arrhenius := func(p map[string]float64, order float64) Arrhenius {
		return Arrhenius{p["A"] * math.Pow(1e-3, order-1), p["b"], p["Ea"] * 4184 / GasConstant}
	}
	switch y.Type {
	case "", "elementary", "three-body":
		r.Rate = arrhenius(y.Rate, order)
	case "falloff":
		f := Falloff{Low: arrhenius(y.Low, order), High: arrhenius(y.High, order-1)}
		if t := y.Troe; t != nil {
			f.Broadening = Troe{t["A"], t["T3"], t["T1"], t["T2"]}
		}
		r.Rate = f
	default:
		return fmt.Errorf("reaction type %s is not supported", y.Type)
	}
	m.Reactions = append(m.Reactions, r)
	return nil
}
