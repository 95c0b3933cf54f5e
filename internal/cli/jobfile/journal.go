package jobfile

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/exp4/exp4/internal/cli/outfile"
)

// record is a line of a journal. The first has the job, and each later one something else.
type record struct {
	Job        *Identity   `json:"job,omitempty"`
	Checkpoint *Checkpoint `json:"checkpoint,omitempty"`
	Note       *note       `json:"note,omitempty"`
}

// Checkpoint is the state of a job after a batch.
type Checkpoint struct {
	// Next is the index of the source's first row that is not dealt with.
	Next int `json:"next"`
	// Rows, HeadBytes and Body describe the partial table.
	Rows      int      `json:"rows"`
	HeadBytes int64    `json:"head_bytes"`
	Body      Checksum `json:"body"`
	Counts    Counts   `json:"account"`
	// Saved has what has changed among the command's other results.
	Saved map[string][]byte `json:"kept,omitempty"`
	// Last says that the table lacks nothing but its name.
	Last bool `json:"last,omitempty"`
}

// note is work on a row that is not yet finished.
type note struct {
	Row  int    `json:"row"`
	Data []byte `json:"data"`
}

// Journal lets a table that was interrupted be finished later. It belongs to one output, and
// keeps other processes away from it. Its methods may be called from several goroutines.
//
// The rows go to a partial table beside the output, and the journal records how far they
// reach. Neither is synced: each checkpoint has the checksum of the rows before it, so
// after any crash the last one that is true can be found.
type Journal struct {
	Name string // of its file
	// Unlocked is why the file system did not lock the journal, if it did not.
	Unlocked error

	out          *outfile.File
	partialTable string

	mutex sync.Mutex
	file  *os.File
	job   Identity
	end   int64
	// The journal ends with notes from notesStart on, unless that is 0. None is past notesRow.
	notesStart int64
	notesRow   int
	// Until a journal has begun, its files are an earlier run's.
	begun, holdsWork, obsolete bool
}

// JournalNames gives the journal and the partial table of an output's Target.
func JournalNames(target string) (journal, partialTable string) {
	const longestBase = 200 // most file systems allow 255 bytes
	folder, base := filepath.Split(target)
	if len(base) > longestBase {
		base = strings.ToValidUTF8(base[:longestBase], "") + Digest(base)
	}
	return folder + base + ".exp4-journal", folder + base + ".exp4-partial"
}

// OpenJournal takes charge of an output from outfile.Prepare that has a Target. It changes
// nothing that an earlier run has left.
func OpenJournal(out *outfile.File) (*Journal, error) {
	j := &Journal{out: out}
	j.Name, j.partialTable = JournalNames(out.Target())
	err := j.lock()
	if errors.Is(err, errBusy) {
		return nil, fmt.Errorf("another exp4 is writing %s", out.Name())
	}
	if err != nil {
		return nil, out.Explain(err)
	}
	return j, nil
}

var errBusy = errors.New("the journal is locked")

func (j *Journal) lock() (err error) {
	const attempts = 5
	for range attempts {
		if j.file, err = os.OpenFile(j.Name, os.O_RDWR|os.O_CREATE|noFollow, 0o666); err != nil {
			return err
		}
		if j.Unlocked = tryLock(j.file); !errors.Is(j.Unlocked, errBusy) {
			// The last holder may have removed the file after it was opened here.
			held, errHeld := j.file.Stat()
			named, errNamed := os.Stat(j.Name)
			if errHeld == nil && errNamed == nil && os.SameFile(held, named) {
				j.end = held.Size()
				return nil
			}
		}
		_ = j.file.Close()
	}
	return errBusy
}

// Start sets out on a job from its first row. It reports whether an earlier run's
// files are in the way, which then stay until Begin.
func (j *Journal) Start(job Identity) (replacing bool, err error) {
	if j.job = job; j.end > 0 {
		return true, nil
	}
	return false, j.Begin()
}

// Begin must come before the first write to the output. Later calls do nothing.
func (j *Journal) Begin() error {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	return j.begin()
}

func (j *Journal) begin() error {
	if j.begun {
		return nil
	}
	if err := j.file.Truncate(0); err != nil {
		return j.out.Explain(err)
	}
	j.begun, j.end = true, 0
	if err := j.append(record{Job: &j.job}); err != nil {
		return err
	}
	return j.out.StageIn(j.partialTable, 0)
}

func (j *Journal) append(r record) error {
	line, err := EncodeRecord(r)
	if err != nil {
		return err
	}
	if _, err := j.file.WriteAt(line, j.end); err != nil {
		return j.out.Explain(err)
	}
	j.end += int64(len(line))
	j.holdsWork = j.holdsWork || r.Job == nil
	return nil
}

// Checkpoint records rows that have been written, in the place of the notes on them.
func (j *Journal) Checkpoint(c Checkpoint) error {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	overwrites := j.notesStart > 0 && j.notesRow < c.Next
	if overwrites {
		j.end = j.notesStart
	}
	j.notesStart = 0
	if err := j.append(record{Checkpoint: &c}); err != nil || !overwrites {
		return err
	}
	return j.out.Explain(j.file.Truncate(j.end))
}

// Note adds to what is known about a row that takes long.
func (j *Journal) Note(row int, data []byte) error {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if err := j.begin(); err != nil {
		return err
	}
	j.notesStart, j.notesRow = cmp.Or(j.notesStart, j.end), max(j.notesRow, row)
	return j.append(record{Note: &note{row, data}})
}

// Drop says that this run's job is done, or never can be.
func (j *Journal) Drop() {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.obsolete = true
}

// Close removes the files unless there is something to resume, and reports whether
// this run leaves such work.
func (j *Journal) Close() (resumable bool) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	defer func() { _ = j.file.Close() }()
	j.out.Discard()
	resumable = j.begun && j.holdsWork && !j.obsolete
	if resumable || !j.begun && j.end > 0 {
		return resumable
	}
	_ = os.Remove(j.partialTable)
	if runtime.GOOS == "windows" {
		_ = j.file.Close() // or it could not be removed; elsewhere the lock lasts until the name is gone
	}
	_ = os.Remove(j.Name)
	return false
}
