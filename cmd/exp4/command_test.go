package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/exp4/exp4/internal/chemtest"
)

func TestExamplesParse(t *testing.T) {
	t.Setenv("OMPI_COMM_WORLD_RANK", "0") // for --shard auto
	t.Setenv("OMPI_COMM_WORLD_SIZE", "1")
	for _, c := range commands {
		for _, example := range c.examples {
			words := strings.Fields(example)
			cmd := c.build(nil)
			err := cmd.ParseFlags(words[slices.Index(words, c.name)+1:])
			if err == nil {
				err = cmd.ValidateArgs(cmd.Flags().Args())
			}
			if err != nil {
				t.Errorf("%s: %v", example, err)
			}
		}
	}
}

func TestEveryFlagIsDocumented(t *testing.T) {
	manual, err := os.ReadFile("../../docs/commands.md")
	chemtest.Must(t, err)
	for _, c := range commands {
		c.build(nil).Flags().VisitAll(func(f *pflag.Flag) {
			if !strings.Contains(string(manual), "--"+f.Name) {
				t.Errorf("the manual lacks --%s of %s", f.Name, c.name)
			}
		})
	}
}
