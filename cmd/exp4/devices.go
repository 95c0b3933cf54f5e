package main

import (
	"context"
	"fmt"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/cli"
)

var devicesCommand = command{
	name:     "devices",
	summary:  "List what exp4 can run on, and why a GPU is unusable",
	details:  "The first word of each line is a value for --device.",
	examples: []string{"exp4 devices"},
	define:   func(*cli.Job) action { return listDevices },
}

func listDevices(context.Context, *cli.Job) error {
	var text string
	for _, d := range exp4.Devices() {
		description := d.Description
		if d.Unusable != nil {
			if description != "" {
				description += ", "
			}
			description += "unusable: " + d.Unusable.Error()
		}
		text += fmt.Sprintf("%-6s %s\n", d.Name, description)
	}
	return show(text)
}
