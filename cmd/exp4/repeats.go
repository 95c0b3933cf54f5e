package main

import (
	"fmt"
	"slices"

	"github.com/spf13/pflag"
)

// list marks the value of a flag that adds to it each time that it is given.
type list struct{ pflag.Value }

// parseFlags is flags.Parse, but no flag loses a value by being given again: a repeat
// says the same, or adds to a list, or is refused.
func parseFlags(flags *pflag.FlagSet, args []string) error {
	given := map[*pflag.Flag][]string{}
	return flags.ParseAll(args, func(flag *pflag.Flag, text string) error {
		earlier := given[flag]
		if slices.Contains(earlier, text) {
			return nil
		}
		given[flag] = append(earlier, text)
		if _, addsUp := flag.Value.(list); addsUp || earlier == nil {
			return flags.Set(flag.Name, text)
		}
		before := flag.Value.String() // which is the same for 1us and 1e-6
		if err := flags.Set(flag.Name, text); err != nil || flag.Value.String() == before {
			return err
		}
		return fmt.Errorf("--%s is given twice, as %.60q and as %.60q; it takes one value", flag.Name, earlier[0], text)
	})
}
