package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

type listValue struct{ pflag.Value }

// List marks the value of a flag that adds to it each time that it is given.
func List(v pflag.Value) pflag.Value { return listValue{v} }

// ListValue is a List that is read as if all its repeats were one, with commas between them.
func ListValue[T any](target *T, placeholder string, parse func(string) (T, error)) pflag.Value {
	var given []string
	return List(Value(target, placeholder, func(text string) (T, error) {
		given = append(given, text)
		return parse(strings.Join(given, ","))
	}))
}

// GuardRepeats sees to it that no flag loses a value by being given again: a repeat
// says the same, or adds to a List, or is refused.
func GuardRepeats(flags *pflag.FlagSet) {
	flags.VisitAll(func(flag *pflag.Flag) { flag.Value = &guardedValue{Value: flag.Value, name: flag.Name} })
}

type guardedValue struct {
	pflag.Value
	name  string
	given []string
}

func (v *guardedValue) Set(text string) error {
	if slices.Contains(v.given, text) {
		return nil
	}
	v.given = append(v.given, text)
	if _, addsUp := v.Value.(listValue); addsUp || len(v.given) == 1 {
		return v.Value.Set(text)
	}
	before := v.String() // which is the same for 1us and 1e-6
	if err := v.Value.Set(text); err != nil || v.String() == before {
		return err
	}
	return fmt.Errorf("--%s is given twice, as %.60q and as %.60q; it takes one value", v.name, v.given[0], text)
}
