package main

import (
	"context"
	"fmt"
	"runtime"

	"github.com/exp4/exp4/internal/cli"
)

var versionCommand = command{
	name:     "version",
	summary:  "Print the version",
	details:  "The release of Go and the platform follow it.",
	examples: []string{"exp4 version"},
	define: func(*cli.Job) action {
		return func(context.Context, *cli.Job) error { return showVersion() }
	},
}

func showVersion() error {
	return show(fmt.Sprintf("exp4 %s %s %s/%s\n", cli.Release(), runtime.Version(), runtime.GOOS, runtime.GOARCH))
}
