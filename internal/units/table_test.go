package units

import (
	"strings"
	"testing"
)

// A name that stood in two rows would get either value, by the order of a map.
func TestNoNameHasTwoMeanings(t *testing.T) {
	seen := map[[2]string]bool{}
	for _, definitions := range table {
		for _, d := range definitions {
			for notation, names := range map[string]string{"typed": d.typed, "pint": d.pint, "cantera": d.cantera} {
				for name := range strings.FieldsSeq(names) {
					if seen[[2]string{notation, name}] {
						t.Errorf("the %s name %q is defined twice", notation, name)
					}
					seen[[2]string{notation, name}] = true
				}
			}
		}
	}
}
