//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// The command is interrupted while it waits for more of its input.
func TestInterruptKeepsTheOldOutput(t *testing.T) {
	folder := t.TempDir()
	output := filepath.Join(folder, "out.csv")
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	check(os.WriteFile(output, []byte("old"), 0o600))
	cmd := exec.CommandContext(t.Context(), "exp4", "advance", "../../testdata/h2o2.yaml",
		"--device", "cpu", "--states", "-", "--dt", "1us", "-o", output)
	input, err := cmd.StdinPipe()
	check(err)
	check(cmd.Start())
	_, err = io.WriteString(input, "T,P,Y_H2\n1000,101325,1\n")
	check(err)
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for len(temporaryFiles(folder)) == 0 {
		select {
		case err := <-ended:
			t.Fatalf("ended before the interruption: %v", err)
		case <-time.After(time.Millisecond):
		}
	}
	check(cmd.Process.Signal(os.Interrupt))
	<-ended
	if code := cmd.ProcessState.ExitCode(); code != 130 {
		t.Errorf("exit code %d", code)
	}
	if text, _ := os.ReadFile(output); string(text) != "old" || len(temporaryFiles(folder)) > 0 {
		t.Errorf("the output holds %q, beside %v", text, temporaryFiles(folder))
	}
}
