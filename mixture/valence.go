package mixture

// Valence is the oxidation state of an element in burnt gas, such as 4 for C and −2 for O. It is 0
// for an element that counts as inert, as nitrogen does. The valences of a fuel's atoms have a
// positive sum, and those of an oxidizer's a negative one.
func Valence(symbol string) float64 { return valences[symbol] }

var valences = map[string]float64{
	"H": 1, "D": 1, "Tr": 1, "Li": 1, "Na": 1, "K": 1,
	"Be": 2, "Mg": 2, "Ca": 2, "Zn": 2,
	"B": 3, "Al": 3, "Fe": 3,
	"C": 4, "Si": 4, "S": 4, "Ti": 4, "Zr": 4, "P": 5,
	"O": -2, "F": -1, "Cl": -1, "Br": -1, "I": -1,
}
