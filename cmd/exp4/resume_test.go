//go:build unix

package main

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/internal/stamp"
)

// workplace is a folder in which one job is run again and again.
type workplace struct {
	*testing.T
	folder string
	job    []string
}

func newWorkplace(t *testing.T, command, flags string) workplace {
	mechanism, err := filepath.Abs("../../testdata/h2o2.yaml")
	chemtest.Must(t, err)
	return workplace{t, t.TempDir(), append([]string{command, mechanism, "--device", "cpu", "--threads", "1"}, strings.Fields(flags)...)}
}

// withCells has rows that pass text on, rows to rescale, and with few steps allowed some that fail.
func withCells(t *testing.T, rows int) workplace {
	w := newWorkplace(t, "advance", "--states cells.csv --dt 3us --max-steps 25 --diagnostics")
	text := "id,T,P,X_H2,X_O2\n"
	for i := range rows {
		text += fmt.Sprintf("c%d,%d,101325,0.6,0.%d\n", i, 900+i*37%700+i%100/99*900, 4+i%50/49)
	}
	chemtest.Must(t, os.WriteFile(w.path("cells.csv"), []byte(text), 0o600))
	return w
}

// with gives one of the job's flags another value.
func (w workplace) with(flag, value string) workplace {
	w.job = slices.Clone(w.job)
	w.job[slices.Index(w.job, flag)+1] = value
	return w
}

func (w workplace) path(name string) string { return filepath.Join(w.folder, name) }

func (w workplace) read(name string) []byte {
	data, err := os.ReadFile(w.path(name))
	chemtest.Must(w, err)
	return data
}

// start limits the size of files, in blocks of 512 bytes, as a full disk would.
func (w workplace) start(blocks any, flags string) (*exec.Cmd, *strings.Builder) {
	shell := []string{"-c", fmt.Sprintf(`ulimit -f %v && exec exp4 "$@"`, blocks), "sh"}
	cmd, messages := exec.Command("sh", slices.Concat(shell, w.job, strings.Fields(flags))...), new(strings.Builder)
	cmd.Dir, cmd.Stderr = w.folder, messages
	chemtest.Must(w, cmd.Start())
	return cmd, messages
}

func (w workplace) runWithin(blocks any, code int, flags string) string {
	w.Helper()
	cmd, messages := w.start(blocks, flags)
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != code {
		w.Fatalf("%s: %v, want exit code %d\n%s", flags, err, code, messages)
	}
	return messages.String()
}

func (w workplace) run(code int, flags string) string {
	w.Helper()
	return w.runWithin("unlimited", code, flags)
}

// stopAt sends a signal once a file has reached a size, unless the job ends first.
func (w workplace) stopAt(name string, size int, signal os.Signal, flags string) {
	cmd, _ := w.start("unlimited", flags)
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for {
		if info, err := os.Stat(w.path(name)); err == nil && info.Size() >= int64(size) {
			_ = cmd.Process.Signal(signal)
			<-ended
			return
		}
		select {
		case <-ended:
			return
		case <-time.After(200 * time.Microsecond):
		}
	}
}

var variesByRun = regexp.MustCompile(`exp4: (resuming|there is nothing to resume).*\n| in [\d.]+ s`)

func (w workplace) expectSame(name, wanted, messages, wantedMessages string) {
	w.Helper()
	if !bytes.Equal(w.read(name), w.read(wanted)) {
		w.Fatalf("%s differs from %s\n%s", name, wanted, messages)
	}
	if variesByRun.ReplaceAllString(messages, "") != variesByRun.ReplaceAllString(wantedMessages, "") {
		w.Fatalf("got\n%s\nwant\n%s", messages, wantedMessages)
	}
	if left, _ := filepath.Glob(w.path("*.exp4-*")); len(left) > 0 {
		w.Fatalf("left behind: %v", left)
	}
}

func (w workplace) expectIn(messages, want string) {
	w.Helper()
	if !regexp.MustCompile(want).MatchString(messages) {
		w.Fatalf("no %q in\n%s", want, messages)
	}
}

// A moment is a size of the partial table. Wherever the kill then lands, the result is the same.
func TestTwentyKills(t *testing.T) {
	w := withCells(t, 1500)
	random := rand.New(rand.NewPCG(8, 20))
	for _, name := range []string{"out.csv", "out.npy"} {
		whole := w.run(1, "-o whole-"+name)
		for range 5 {
			chemtest.Must(t, os.WriteFile(w.path(name), []byte("old"), 0o600))
			size := len(w.read("whole-" + name))
			first := random.IntN(size) >> random.IntN(8)
			w.stopAt(name+".exp4-partial", first, os.Kill, "-o "+name)
			if now := w.read(name); string(now) != "old" && !bytes.Equal(now, w.read("whole-"+name)) {
				t.Fatalf("the kill left %.80q", now)
			}
			w.stopAt(name+".exp4-partial", first+random.IntN(size-first), os.Kill, "--resume -o "+name)
			w.expectSame(name, "whole-"+name, w.run(1, "--resume -o "+name), whole)
		}
		w.stopAt(name+".exp4-partial", 1<<13, syscall.SIGINT, "-o "+name)
		w.expectSame(name, "whole-"+name, w.run(1, "--resume -o "+name), whole)
	}
}

func TestFullDisk(t *testing.T) {
	w := withCells(t, 600)
	for _, name := range []string{"out.csv", "out.npy"} {
		whole := w.run(1, "-o whole-"+name)
		w.expectIn(w.runWithin(16, 1, "-o "+name), "file too large\n.*run the same command with --resume")
		w.expectIn(w.with("--dt", "2us").run(2, "--resume -o "+name), "cannot resume.*--dt is 2e-06, not 3e-06")
		for flags, cause := range map[string]string{
			"--method rodas4": "--method is rodas4, not unset",
			"--shard 0/2":     "--shard is 0/2", "--scale 1=2": "--scale", "--phase ohmech --isothermal": "changed: the option --isothermal",
		} {
			w.expectIn(w.run(2, flags+" --resume -o "+name), "cannot resume.*"+cause)
		}
		damaged := w.read(name + ".exp4-partial")
		clear(damaged[:20]) // as a power cut may leave it
		chemtest.Must(t, os.WriteFile(w.path(name+".exp4-partial"), damaged, 0o600))
		messages := w.run(1, "--rtol 1e-6 --resume -o "+name)
		w.expectIn(messages, `resuming out.... after [1-9]`)
		w.expectSame(name, "whole-"+name, messages, whole)
	}
}

func TestResumeSeesEveryChangeOfItsFiles(t *testing.T) {
	w := withCells(t, 600)
	mechanism, err := os.ReadFile(w.job[1])
	chemtest.Must(t, err)
	w.job[1] = "mech.yaml"
	w.job = append(w.job, "--volume-history", "volume.csv", "-o", "out.csv")
	chemtest.Must(t, os.WriteFile(w.path("mech.yaml"), mechanism, 0o600))
	chemtest.Must(t, os.WriteFile(w.path("volume.csv"), []byte("t,V\n0,1\n1,2\n"), 0o600))
	w.runWithin(16, 1, "")
	for name, change := range map[string][3]string{
		"mech.yaml":  {"b: 2.7,", "b: 2.8,", "the mechanism differs"},
		"cells.csv":  {"c599,", "d599,", "the input of --states differs"},
		"volume.csv": {"1,2", "1,3", "the input of --volume-history differs"},
	} {
		old := w.read(name)
		chemtest.Must(t, os.WriteFile(w.path(name), bytes.Replace(old, []byte(change[0]), []byte(change[1]), 1), 0o600))
		w.expectIn(w.run(2, "--resume"), "changed: "+change[2]+"; undo")
		chemtest.Must(t, os.WriteFile(w.path(name), old, 0o600))
	}
	w.expectIn(w.run(1, "--resume --log-dir logs"), `after \d+ rows\n.*go to logs/from\d+`)
}

func TestResumeInPlaceNeverAdvancesTwice(t *testing.T) {
	w := withCells(t, 600).with("--max-steps", "1000")
	whole := w.run(0, "-o whole.csv")
	w.runWithin(16, 1, "-o cells.csv")
	w.expectSame("cells.csv", "whole.csv", w.run(0, "--resume -o cells.csv"), whole)
	w.expectIn(w.run(2, "--resume -o cells.csv"), "nothing to resume")
}

func TestPicturesAndSamplesOutliveAFullDisk(t *testing.T) {
	const mixture = " -P 1atm --phi 1 --fuel H2 --method rodas4 --rtol 1e-4 --plot out.svg -o out.csv"
	for command, flags := range map[string]string{
		"sweep":       "-T 1100:1500:2",
		"sensitivity": "-T 1200:1500:50",
		"uncertainty": "-T 1200,1300 --samples 400", // the journal fills up within the first row
	} {
		w := newWorkplace(t, command, flags+mixture)
		whole := w.run(0, "")
		picture := w.read("out.svg")
		chemtest.Must(t, os.Rename(w.path("out.csv"), w.path("whole.csv")))
		w.expectIn(w.runWithin(16, 1, ""), "the work so far")
		w.expectSame("out.csv", "whole.csv", w.run(0, "--resume"), whole)
		if !bytes.Equal(w.read("out.svg"), picture) {
			t.Errorf("the picture of %s differs", command)
		}
	}
}

func TestValidateResumesWithItsScoresAndPicture(t *testing.T) {
	w := newWorkplace(t, "validate", "shots.yaml --plot out.svg -o out.csv")
	text := `apparatus: {kind: shock tube}
common-properties:
  composition: {kind: mole fraction, species: [{species-name: H2, amount: [0.5]}, {species-name: O2, amount: [0.5]}]}
  pressure: [1 atm]
  ignition-type: {target: pressure, type: d/dt max}
datapoints:
- {temperature: [1100 K], ignition-delay: [50 us], ignition-type: {target: soot, type: max}}
- {temperature: [400 K], ignition-delay: [50 us]}
- {temperature: [1100 K], ignition-delay: [50 us], volume-history: {time: {units: s, column: 0}, volume: {units: cm3, column: 1}, values: {filename: v.csv}}}
`
	for i := range 150 {
		text += fmt.Sprintf("- {temperature: [%d K], ignition-delay: [50 us]}\n", 1000+2*i)
	}
	inputs := map[string]string{"shots.yaml": text, "v.csv": "0,1\n1,0.5\n"}
	for name, text := range inputs {
		chemtest.Must(t, os.WriteFile(w.path(name), []byte(text), 0o600))
	}
	whole := w.run(1, "")
	picture := w.read("out.svg")
	chemtest.Must(t, os.Rename(w.path("out.csv"), w.path("whole.csv")))
	w.expectIn(w.runWithin(8, 1, ""), "the work so far")
	for name, text := range inputs {
		chemtest.Must(t, os.WriteFile(w.path(name), []byte(strings.Replace(text, "0.5", "0.4", 1)), 0o600))
		w.expectIn(w.run(2, "--resume"), "the ChemKED files differ")
		chemtest.Must(t, os.WriteFile(w.path(name), []byte(text), 0o600))
	}
	messages := w.run(1, "--resume")
	w.expectIn(messages, `after [1-9]`)
	if w.expectSame("out.csv", "whole.csv", messages, whole); !bytes.Equal(w.read("out.svg"), picture) {
		t.Error("the picture differs")
	}
}

func TestOnlyTheSameReleaseUsesNotes(t *testing.T) {
	w := newWorkplace(t, "uncertainty", "-T 1200 -P 1atm --phi 1 --fuel H2 --method rodas4 --rtol 1e-4 --samples 40")
	w.run(0, "-o whole.csv")
	for release, trusted := range map[string]bool{"": true, "v0.0.1": false} {
		w.runWithin(2, 1, "-o out.csv")
		var first map[string]stamp.Job
		chemtest.Must(t, stamp.Decode(bytes.SplitAfter(w.read("out.csv.exp4-journal"), []byte("\n"))[0], &first))
		job := first["job"]
		job.Program = cmp.Or(release, job.Program)
		head, errHead := stamp.Encode(map[string]any{"job": job})
		zeroDelays, errNote := stamp.Encode(map[string]any{"note": map[string]any{"data": make([]byte, 20*binary.Size(ignited{}))}})
		chemtest.Must(t, cmp.Or(errHead, errNote, os.WriteFile(w.path("out.csv.exp4-journal"), append(head, zeroDelays...), 0o600)))
		if w.run(0, "--resume -o out.csv"); bytes.Equal(w.read("out.csv"), w.read("whole.csv")) == trusted {
			t.Errorf("the notes of release %q give %s", release, w.read("out.csv"))
		}
	}
}
