package exp4

import (
	"reflect"
	"testing"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/mechanism"
)

func TestBuiltinMechanismsAreThoseOfTheFiles(t *testing.T) {
	for _, name := range BuiltinMechanisms() {
		got, err := BuiltinMechanism(name, mechanism.Options{})
		chemtest.Must(t, err)
		if want := chemtest.Load(t, name+".yaml", ""); !reflect.DeepEqual(got, want) {
			t.Errorf("%s differs from its file", name)
		}
	}
	_, err := BuiltinMechanism("global-methane", mechanism.Options{})
	expectInputError(t, err, "no built-in mechanism")
}
