package log

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/gocarina/gocsv"
)

type stepRow struct {
	System int    `csv:"system"`
	T      number `csv:"t"`
	H      number `csv:"h"`
	Err    number `csv:"err"`
	M      int    `csv:"m"`
	M1     int    `csv:"m1"`
	M2     int    `csv:"m2"`
}

// Dir writes accepted steps to steps.csv and rejected ones to rejects.csv, with
// the columns system,t,h,err,m,m1,m2. It is not safe for concurrent use.
type Dir struct {
	steps, rejects *os.File
}

// Create makes the folder if need be, and starts both files anew.
func Create(dir string) (*Dir, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	steps, err := createTable(filepath.Join(dir, "steps.csv"))
	if err != nil {
		return nil, err
	}
	rejects, err := createTable(filepath.Join(dir, "rejects.csv"))
	if err != nil {
		return nil, errors.Join(err, steps.Close())
	}
	return &Dir{steps, rejects}, nil
}

func createTable(path string) (*os.File, error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	if err := gocsv.Marshal([]stepRow{}, file); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// Write appends the steps to their files, and holds none of them back.
func (d *Dir) Write(steps []Step) error {
	var accepted, rejected []stepRow
	for _, s := range steps {
		row := stepRow{s.System, number(s.T), number(s.H), number(s.Err), s.M, s.M1, s.M2}
		if s.Accepted {
			accepted = append(accepted, row)
		} else {
			rejected = append(rejected, row)
		}
	}
	if err := gocsv.MarshalWithoutHeaders(accepted, d.steps); err != nil {
		return err
	}
	return gocsv.MarshalWithoutHeaders(rejected, d.rejects)
}

// Close closes both files.
func (d *Dir) Close() error {
	return errors.Join(d.steps.Close(), d.rejects.Close())
}
