package jobfile

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// Identity is all that the bytes of a job's table depend on.
type Identity struct {
	Command   string `json:"command"`
	Mechanism string `json:"mechanism"`
	// Inputs has a digest of each table that is read, by its flag.
	Inputs map[string]string `json:"inputs,omitempty"`
	// Experiments is a digest of the names and contents of the ChemKED files, in their order.
	Experiments string `json:"experiments,omitempty"`
	// Options has the values that are not the defaults, by flag.
	Options map[string]string `json:"options,omitempty"`
	Device  string            `json:"device"`
	// Program is the release of exp4, which Differences leaves to the caller.
	Program string `json:"program"`
}

// AdjointOption is among the Options of sensitivities by the adjoint, though it is no flag.
const AdjointOption = "adjoint"

// ByAdjoint reports whether the job has that option.
func (id Identity) ByAdjoint() bool { return id.Options[AdjointOption] != "" }

// Differences says how the job differs from another, and is empty if it does not.
func (id Identity) Differences(other Identity) string {
	var found []string
	compare := func(what, own, others string) {
		if own != others {
			found = append(found, fmt.Sprintf("%s is %s, not %s", what, cmp.Or(own, "unset"), cmp.Or(others, "unset")))
		}
	}
	if compare("the command", id.Command, other.Command); found != nil {
		return found[0]
	}
	if id.Mechanism != other.Mechanism {
		found = append(found, "the mechanism differs")
	}
	if id.Experiments != other.Experiments {
		found = append(found, "the ChemKED files differ in their contents, names or order")
	}
	for _, flag := range keysOfBoth(id.Inputs, other.Inputs) {
		if id.Inputs[flag] != other.Inputs[flag] {
			found = append(found, fmt.Sprintf("the input of --%s differs", flag))
		}
	}
	for _, flag := range keysOfBoth(id.Options, other.Options) {
		if flag != AdjointOption {
			compare("the option --"+flag, id.Options[flag], other.Options[flag])
		}
	}
	if id.ByAdjoint() != other.ByAdjoint() {
		found = append(found, "one is by the adjoint and the other by finite differences, as with --step 0.01")
	}
	compare("the device", id.Device, other.Device)
	return strings.Join(found, "; ")
}

func keysOfBoth(a, b map[string]string) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}

// digestBytes is how much of a SHA-256 is kept.
const digestBytes = 16

// Digest tells values apart by their contents. Fields that are zero do not count, so a
// release that adds one still recognises the jobs of earlier ones.
func Digest(value any) string {
	hash := sha256.New()
	describe(hash, reflect.ValueOf(value))
	return hex.EncodeToString(hash.Sum(nil)[:digestBytes])
}

func describe(w io.Writer, v reflect.Value) {
	add := func(format string, args ...any) { _, _ = fmt.Fprintf(w, format, args...) } // a hash takes anything
	switch v.Kind() {
	case reflect.Interface, reflect.Pointer:
		if !v.IsNil() {
			add("%s:", v.Elem().Type().Name())
			describe(w, v.Elem())
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if !value.IsZero() {
				add("%s=", field.Name)
				describe(w, value)
			}
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			describe(w, v.Index(i))
		}
	default:
		add("%#v", v)
	}
	add(";")
}
