//go:build unix

package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/internal/cli/jobfile"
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
	w.write("cells.csv", text)
	return w
}

// with gives one of the job's flags another value.
func (w workplace) with(flag, value string) workplace {
	w.job = slices.Clone(w.job)
	w.job[slices.Index(w.job, flag)+1] = value
	return w
}

func (w workplace) path(name string) string { return filepath.Join(w.folder, name) }

func (w workplace) read(name string) string {
	data, err := os.ReadFile(w.path(name))
	chemtest.Must(w, err)
	return string(data)
}

func (w workplace) write(name, text string) {
	chemtest.Must(w, os.WriteFile(w.path(name), []byte(text), 0o600))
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

// stopAt sends a signal once a file has reached a size, unless the job ends first. It returns the exit code.
func (w workplace) stopAt(pattern string, size int, signal os.Signal, flags string) int {
	cmd, _ := w.start("unlimited", flags)
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for len(ended) == 0 && !w.holds(pattern, size) {
		time.Sleep(200 * time.Microsecond)
	}
	_ = cmd.Process.Signal(signal)
	<-ended
	return cmd.ProcessState.ExitCode()
}

// holds reports whether a file that matches a pattern has reached a size.
func (w workplace) holds(pattern string, size int) bool {
	names, _ := filepath.Glob(w.path(pattern))
	return slices.ContainsFunc(names, func(name string) bool {
		info, err := os.Stat(name)
		return err == nil && info.Size() >= int64(size)
	})
}

var variesByRun = regexp.MustCompile(`exp4: (resuming|there is nothing to resume).*\n| in [\d.]+ s`)

func (w workplace) expectSame(name, wanted, messages, wantedMessages string) {
	w.Helper()
	if w.read(name) != w.read(wanted) {
		w.Fatalf("%s differs from %s\n%s", name, wanted, messages)
	}
	if variesByRun.ReplaceAllString(messages, "") != variesByRun.ReplaceAllString(wantedMessages, "") {
		w.Fatalf("got\n%s\nwant\n%s", messages, wantedMessages)
	}
	if w.holds("*.exp4-*", 0) {
		w.Fatal("a temporary file or a journal is left")
	}
}

func (w workplace) expectIn(messages, want string) {
	w.Helper()
	if !regexp.MustCompile(want).MatchString(messages) {
		w.Fatalf("no %q in\n%s", want, messages)
	}
}

// expectChangeSeen edits a file, expects --resume to refuse for that cause, and undoes the edit.
func (w workplace) expectChangeSeen(name, from, to, cause string) {
	w.Helper()
	old := w.read(name)
	w.write(name, strings.Replace(old, from, to, 1))
	w.expectIn(w.run(2, "--resume"), "changed: "+cause+"; undo")
	w.write(name, old)
}

// interruptPlot runs a job whole, and then onto a full disk. Resuming must give the same out.csv and out.svg.
func (w workplace) interruptPlot(blocks, code int) (resume func() (messages string)) {
	whole := w.run(code, "")
	for _, extension := range []string{".csv", ".svg"} {
		chemtest.Must(w, os.Rename(w.path("out"+extension), w.path("whole"+extension)))
	}
	w.expectIn(w.runWithin(blocks, 1, ""), "the work so far")
	return func() string {
		messages := w.run(code, "--resume")
		w.expectSame("out.csv", "whole.csv", messages, whole)
		w.expectSame("out.svg", "whole.svg", messages, whole)
		return messages
	}
}

// The command is interrupted while it waits for more of its input.
func TestInterruptKeepsTheOldOutput(t *testing.T) {
	w := newWorkplace(t, "advance", "--states pipe --dt 1us -o out.csv")
	w.write("out.csv", "old")
	chemtest.Must(t, unix.Mkfifo(w.path("pipe"), 0o600))
	pipe, err := os.OpenFile(w.path("pipe"), os.O_RDWR, 0)
	chemtest.Must(t, err)
	w.write("pipe", "T,P,Y_H2\n1000,101325,1\n")
	if code := w.stopAt(".exp4-*", 0, os.Interrupt, ""); code != 130 || w.read("out.csv") != "old" || w.holds(".exp4-*", 0) {
		t.Errorf("exit code %d, with %q in the output or a temporary file beside it", code, w.read("out.csv"))
	}
	chemtest.Must(t, pipe.Close())
}

// A moment is a size of the partial table. Wherever the kill then lands, the result is the same.
func TestTwentyKills(t *testing.T) {
	w := withCells(t, 1500)
	random := rand.New(rand.NewPCG(8, 20))
	for _, name := range []string{"out.csv", "out.npy"} {
		whole := w.run(1, "-o whole-"+name)
		for range 5 {
			w.write(name, "old")
			size := len(w.read("whole-" + name))
			first := random.IntN(size) >> random.IntN(8)
			w.stopAt(name+".exp4-partial", first, os.Kill, "-o "+name)
			if now := w.read(name); now != "old" && now != w.read("whole-"+name) {
				t.Fatalf("the kill left %.80q", now)
			}
			w.stopAt(name+".exp4-partial", first+random.IntN(size-first), os.Kill, "--resume -o "+name)
			w.expectSame(name, "whole-"+name, w.run(1, "--resume -o "+name), whole)
		}
		w.stopAt(name+".exp4-partial", 1<<13, os.Interrupt, "-o "+name)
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
		partial := name + ".exp4-partial"
		w.write(partial, strings.Repeat("\x00", 20)+w.read(partial)[20:]) // as a power cut may leave it
		messages := w.run(1, "--rtol 1e-6 --resume -o "+name)
		w.expectIn(messages, `resuming out.... after [1-9]`)
		w.expectSame(name, "whole-"+name, messages, whole)
	}
}

// The systems have unequal numbers of rows, by their steps or because some fail.
func TestTrajectoriesResumeAndMerge(t *testing.T) {
	for rows, name := range map[string]string{"--at 1us,40us,50us": "out.npy", "--time 20us": "out.csv"} {
		w := newWorkplace(t, "run", "-T 1000:1500:5 -P 1atm --phi 1 --fuel H2 --rtol 1e-3 --max-steps 30 "+rows)
		whole := w.run(1, "-o whole-"+name)
		w.expectIn(w.runWithin(len(w.read("whole-"+name))/512*3/4, 1, "-o "+name), "the work so far")
		messages := w.run(1, "--resume -o "+name)
		w.expectIn(messages, `after [1-9]`)
		lastLine := func(text string) string { return text[strings.LastIndex(text, "exp4: "):] }
		w.expectSame(name, "whole-"+name, lastLine(messages), lastLine(whole))

		merge := []string{"merge"}
		for part := range 3 {
			merge = append(merge, fmt.Sprint(part, name))
			w.run(1, fmt.Sprintf("--shard %d/3 -o %[1]d%s", part, name))
		}
		w.job = merge
		w.run(1, "-o merged-"+name)
		w.expectSame("merged-"+name, "whole-"+name, "", "")
	}
}

func TestResumeSeesEveryChangeOfItsFiles(t *testing.T) {
	w := withCells(t, 600)
	mechanism, err := os.ReadFile(w.job[1])
	chemtest.Must(t, err)
	w.job[1] = "mech.yaml"
	w.job = append(w.job, "--volume-history", "volume.csv", "-o", "out.csv")
	w.write("mech.yaml", string(mechanism))
	w.write("volume.csv", "t,V\n0,1\n1,2\n")
	w.runWithin(16, 1, "")
	w.expectChangeSeen("mech.yaml", "b: 2.7,", "b: 2.8,", "the mechanism differs")
	w.expectChangeSeen("cells.csv", "c599,", "d599,", "the input of --states differs")
	w.expectChangeSeen("volume.csv", "1,2", "1,3", "the input of --volume-history differs")
	w.expectIn(w.run(1, "--resume --log-dir logs"), `after \d+ rows\n.*go to logs/from\d+`)
}

func TestResumeInPlaceNeverAdvancesTwice(t *testing.T) {
	w := withCells(t, 600).with("--max-steps", "1000")
	whole := w.run(0, "-o whole.csv")
	w.runWithin(16, 1, "-o cells.csv")
	w.expectSame("cells.csv", "whole.csv", w.run(0, "--resume -o cells.csv"), whole)
	w.expectIn(w.run(2, "--resume -o cells.csv"), "nothing to resume")
}

func TestPlotsAndSamplesOutliveAFullDisk(t *testing.T) {
	const mixture = " -P 1atm --phi 1 --fuel H2 --method rodas4 --rtol 1e-4 --plot out.svg -o out.csv"
	for command, flags := range map[string]string{
		"sweep":       "-T 1100:1500:2",
		"run":         "-T 1100:1500:4 --at 0.1ms",
		"sensitivity": "-T 1200:1500:50 --step 0.01",
		"uncertainty": "-T 1200,1300 --samples 400", // the journal fills up within the first row
	} {
		resume := newWorkplace(t, command, flags+mixture).interruptPlot(16, 0)
		resume()
	}
	newWorkplace(t, "sensitivity", "-T 1200:1500:10 --of T --at 1us,2us"+mixture).interruptPlot(128, 0)()
	resume := newWorkplace(t, "equilibrate", "-T 300:700:2 -P 1atm --phi 1 --fuel H2 --plot out.svg -o out.csv").interruptPlot(64, 0)
	resume()
}

func TestValidateResumesWithItsScoresAndPlot(t *testing.T) {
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
	w.write("shots.yaml", text)
	w.write("v.csv", "0,1\n1,0.5\n")
	resume := w.interruptPlot(8, 1)
	for _, name := range []string{"shots.yaml", "v.csv"} {
		w.expectChangeSeen(name, "0.5", "0.4", "the ChemKED files differ in their contents, names or order")
	}
	w.expectIn(resume(), `after [1-9]`)
}

func TestOnlyTheSameReleaseUsesNotes(t *testing.T) {
	const noteBytes = 28 // of one system
	w := newWorkplace(t, "uncertainty", "-T 1200 -P 1atm --phi 1 --fuel H2 --method rodas4 --rtol 1e-4 --samples 40")
	w.run(0, "-o whole.csv")
	for release, trusted := range map[string]bool{"": true, "v0.0.1": false} {
		w.runWithin(2, 1, "-o out.csv")
		var first map[string]jobfile.Identity
		chemtest.Must(t, jobfile.DecodeRecord([]byte(strings.SplitAfter(w.read("out.csv.exp4-journal"), "\n")[0]), &first))
		job := first["job"]
		job.Program = cmp.Or(release, job.Program)
		head, errHead := jobfile.EncodeRecord(map[string]any{"job": job})
		zeroDelays, errNote := jobfile.EncodeRecord(map[string]any{"note": map[string]any{"data": make([]byte, 20*noteBytes)}})
		chemtest.Must(t, cmp.Or(errHead, errNote, os.WriteFile(w.path("out.csv.exp4-journal"), append(head, zeroDelays...), 0o600)))
		if w.run(0, "--resume -o out.csv"); (w.read("out.csv") == w.read("whole.csv")) == trusted {
			t.Errorf("the notes of release %q give %s", release, w.read("out.csv"))
		}
	}
}
