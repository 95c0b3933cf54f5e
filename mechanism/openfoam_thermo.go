package mechanism

import (
	"math"
	"slices"
)

// OpenFOAM's standard state, and its gas constant in J/(kmol K).
const (
	foamPressure    = 1e5
	foamTemperature = 298.15
	foamGasConstant = 8314.47006650545
)

// thermoModel is one of OpenFOAM's models of the heat capacity. Its key is one that only it has in "thermodynamics".
type thermoModel struct {
	name, key string
	read      func(thermodynamics *entry, weight float64) []ThermoFit // nil if it is not supported
}

var thermoModels = []thermoModel{
	{"janaf", "highCpCoeffs", readJanaf},
	{"hConst", "Cp", readHConst},
	{"eConst", "Cv", nil},
	{"hPolynomial", "CpCoeffs<8>", nil},
	{"hPower", "C0", nil},
}

// chosenModel returns the model that the properties name, or nil. The gas must be ideal.
func (f *foamReader) chosenModel(properties *entry) *thermoModel {
	thermoType := properties.get("thermoType")
	state, choice := thermoType.get("equationOfState"), thermoType.get("thermo")
	if name := state.text(); name != "" && name != "perfectGas" && name != "incompressiblePerfectGas" {
		f.stop(state.at, "the equation of state is %s, and only an ideal gas is supported", quote(name))
	}
	if name := choice.text(); name != "" {
		return f.supportedModel(choice.at, name)
	}
	return nil
}

func (f *foamReader) supportedModel(at place, name string) *thermoModel {
	i := slices.IndexFunc(thermoModels, func(m thermoModel) bool { return m.name == name && m.read != nil })
	if i < 0 {
		f.stop(at, "the thermo model %s is not supported; janaf and hConst are", quote(name))
	}
	return &thermoModels[i]
}

// modelByKey returns the only model whose key is there, or nil.
func (f *foamReader) modelByKey(thermodynamics *entry, species string) *thermoModel {
	found := slices.DeleteFunc(slices.Clone(thermoModels), func(m thermoModel) bool { return thermodynamics.get(m.key) == nil })
	switch len(found) {
	case 0:
		thermodynamics.fail("the thermo model of %s is neither janaf, with highCpCoeffs, nor hConst, with Cp", quote(species))
	case 1:
		return f.supportedModel(thermodynamics.at, found[0].name)
	default:
		thermodynamics.fail("species %s has the keys of both %s and %s; remove one set", quote(species), found[0].name, found[1].name)
	}
	return nil
}

// readThermo gives each species its weight and its fits. It has no atoms yet.
func (f *foamReader) readThermo(thermo *entry, model *thermoModel) {
	if thermo == nil {
		return
	}
	references := map[float64]bool{} // the values of Tref
	for k, s := range f.m.Species {
		e := thermo.literal(s.Name)
		if e == nil {
			f.refuse(f.declaredAt[k], "species %s has no thermo data in %s", quote(s.Name), quote(thermo.at.file))
			continue
		}
		if !f.attempt(func() {
			specie := e.need("specie")
			s.Weight = specie.need("molWeight").number()
			if share := specie.get("massFraction"); share.numberOr(1) != 1 {
				share.fail("a massFraction other than 1 is not supported, since OpenFOAM scales the species' part in Kc by it")
			}
			thermodynamics := e.need("thermodynamics").dictionary()
			s.Thermo = f.readFits(thermodynamics, s, model)
			if references[thermodynamics.get("Tref").numberOr(foamTemperature)] = true; len(references) > 1 {
				f.stop(e.at, "species %s has another Tref than those before it, which is not supported: OpenFOAM gives a mixture only one", quote(s.Name))
			}
		}) {
			continue
		}
		state := e.get("equationOfState")
		if model == nil && slices.ContainsFunc(state.items(), func(item *entry) bool { return item.key != "pRef" }) {
			f.warn(state.at, "the equationOfState of %s is ignored: it counts as an ideal gas", quote(s.Name))
		}
		f.setSpecies(e.at, k, s)
	}
}

// readFits reads a species' fits, and moves their entropy from OpenFOAM's standard pressure to the model's.
func (f *foamReader) readFits(thermodynamics *entry, s Species, model *thermoModel) []ThermoFit {
	if model == nil {
		if model = f.modelByKey(thermodynamics, s.Name); model == nil {
			return nil
		}
	}
	fits := model.read(thermodynamics, s.Weight)
	for i := range fits {
		fits[i].A[8] += math.Log(foamPressure / ReferencePressure)
	}
	return fits
}

// readJanaf reads two NASA-7 fits, of which the upper counts at Tcommon.
func readJanaf(thermodynamics *entry, _ float64) (fits []ThermoFit) {
	low, common, high := thermodynamics.need("Tlow").number(), thermodynamics.need("Tcommon").number(), thermodynamics.need("Thigh").number()
	bounds := []float64{low, common, high}
	for i, key := range []string{"lowCpCoeffs", "highCpCoeffs"} {
		list := thermodynamics.need(key)
		if list == nil {
			return nil
		}
		var a []float64
		if list.attempt(func() { a = list.numbers() }) && len(a) != 7 {
			list.fail("%s has %d coefficients, not 7", quote(key), len(a))
		}
		fits = append(fits, nasa7Fit(bounds[i], bounds[i+1], a))
	}
	giveBoundariesToUpperFits(fits)
	return fits
}

// readHConst reads a constant heat capacity, in units of mass. The entropy is zero at the standard state.
func readHConst(thermodynamics *entry, weight float64) []ThermoFit {
	cp, reference := thermodynamics.need("Cp").number(), thermodynamics.get("Tref").numberOr(foamTemperature)
	h := thermodynamics.need("Hf").number() + thermodynamics.get("Href").number() + cp*(foamTemperature-reference)
	molar := weight * GasConstant / foamGasConstant // so that cp/R and h/RT, and with them Kc, are OpenFOAM's
	return []ThermoFit{constantCpFit(0, math.MaxFloat64, foamTemperature, h*molar, 0, cp*molar)}
}
