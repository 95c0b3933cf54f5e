package jobfile

import (
	"os"
	"strings"
	"testing"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/internal/cli/outfile"
)

const journalName, partialName = "out.exp4-journal", "out.exp4-partial"

func open(t *testing.T) (*Journal, *outfile.File) {
	out, err := outfile.Prepare("out")
	chemtest.Must(t, err)
	j, err := OpenJournal(out)
	chemtest.Must(t, err)
	return j, out
}

// writeRows starts a table with a header of one byte, and a checkpoint after each row of one byte.
func writeRows(t *testing.T, rows string) (*Journal, *outfile.File) {
	t.Chdir(t.TempDir())
	j, out := open(t)
	_, err := j.Start(Identity{Command: "test"})
	chemtest.Must(t, err)
	_, err = out.Write([]byte("H" + rows))
	chemtest.Must(t, err)
	for n := 1; n <= len(rows); n++ {
		chemtest.Must(t, j.Checkpoint(Checkpoint{Next: n, HeadBytes: 1, Body: ChecksumOf([]byte(rows[:n])), Last: n == 3}))
	}
	return j, out
}

func recovered(t *testing.T) *Recovery {
	j, _ := open(t)
	defer j.Close()
	r, err := j.Recover()
	chemtest.Must(t, err)
	return r
}

func read(t *testing.T, name string) string {
	data, err := os.ReadFile(name)
	chemtest.Must(t, err)
	return string(data)
}

// After a power cut, either file may be short or hold anything.
func TestTheLastTrueCheckpointIsFound(t *testing.T) {
	j, _ := writeRows(t, "abc")
	j.Close()
	whole := read(t, journalName)
	for table, rows := range map[string]int{"": 0, "Ha": 1, "Hab\x00": 2, "H\x00bc": 0, "Habcd": 3} {
		chemtest.Must(t, os.WriteFile(partialName, []byte(table), 0o600))
		for length := len(whole); length > 0; length -= 7 {
			chemtest.Must(t, os.WriteFile(journalName, []byte(whole[:length]), 0o600))
			checkpoints := strings.Count(whole[:length], "\n") - 1
			if r := recovered(t); (r == nil) != (checkpoints < 0) || r != nil && r.Next != min(rows, checkpoints) {
				t.Fatalf("%q with %d checkpoints gives %+v", table, checkpoints, r)
			}
		}
	}
}

func TestAKillAfterTheRenameLosesNothing(t *testing.T) {
	j, out := writeRows(t, "abc")
	chemtest.Must(t, out.Commit())
	j.Close()
	if r := recovered(t); !r.Committed {
		t.Errorf("got %+v", r)
	}
	chemtest.Must(t, os.WriteFile("out", []byte("Hab!"), 0o600))
	if r := recovered(t); r.Committed || r.Next != 0 {
		t.Errorf("another table under the name gives %+v", r)
	}
}

func TestNotesLastUntilTheirRowIsDone(t *testing.T) {
	j, _ := writeRows(t, "a")
	chemtest.Must(t, j.Note(1, []byte("first ")))
	j.Close()
	j, out := open(t)
	r, err := j.Recover()
	chemtest.Must(t, err)
	chemtest.Must(t, j.Resume(r))
	chemtest.Must(t, j.Note(1, []byte("second")))
	if r, _ := j.Recover(); string(r.Notes[1]) != "first second" {
		t.Errorf("got %+v", r)
	}
	_, err = out.Write([]byte("b"))
	chemtest.Must(t, err)
	chemtest.Must(t, j.Checkpoint(Checkpoint{Next: 2, HeadBytes: 1, Body: ChecksumOf([]byte("ab"))}))
	j.Close()
	if r := recovered(t); r.Next != 2 || len(r.Notes) > 0 || strings.Count(read(t, journalName), "note") != 1 {
		t.Errorf("got %+v from\n%s", r, read(t, journalName))
	}
}

func TestASecondRunIsKeptOut(t *testing.T) {
	j, out := writeRows(t, "a")
	if _, err := OpenJournal(out); err == nil || !strings.Contains(err.Error(), "another exp4 is writing out") {
		t.Errorf("got %v", err)
	}
	j.Close()
	next, _ := open(t)
	if replacing, err := next.Start(Identity{}); !replacing || err != nil {
		t.Errorf("got %v, %v", replacing, err)
	}
	next.Close()
	if r := recovered(t); r.Next != 1 {
		t.Errorf("a run that wrote nothing left %+v", r)
	}
}
