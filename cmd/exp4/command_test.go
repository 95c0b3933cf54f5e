package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

func TestExamplesParse(t *testing.T) {
	t.Setenv("OMPI_COMM_WORLD_RANK", "0") // for --shard auto
	t.Setenv("OMPI_COMM_WORLD_SIZE", "1")
	for _, c := range commands {
		for _, example := range c.examples {
			words := strings.Fields(example)
			flags, _ := c.flags()
			err := parseFlags(flags, words[slices.Index(words, c.name)+1:])
			if err == nil {
				err = c.checkArguments(flags)
			}
			if err != nil {
				t.Errorf("%s: %v", example, err)
			}
		}
	}
}

func TestEveryFlagIsDocumented(t *testing.T) {
	manual, err := os.ReadFile("../../docs/commands.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range commands {
		flags, _ := c.flags()
		flags.VisitAll(func(f *pflag.Flag) {
			if !strings.Contains(string(manual), "--"+f.Name) {
				t.Errorf("the manual lacks --%s of %s", f.Name, c.name)
			}
		})
	}
}
