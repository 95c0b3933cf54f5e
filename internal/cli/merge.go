package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/exp4/exp4/internal/cli/jobfile"
	"github.com/exp4/exp4/internal/cli/npy"
)

// OpenParts opens all the parts of one job.
func (f *Files) OpenParts(names []string) (*jobfile.PartSet, error) {
	var parts []*jobfile.Part
	for _, name := range names {
		p, err := jobfile.OpenPart(name)
		if err != nil {
			return nil, BadInput(err)
		}
		f.onRelease(p.Close)
		f.Claim(name, "a part")
		parts = append(parts, p)
	}
	set, err := jobfile.NewPartSet(parts)
	return set, BadInput(err)
}

// Merge takes the place of Start and Stream. It writes the parts' rows to the output, and to copyTo.
func (j *Job) Merge(set *jobfile.PartSet, copyTo io.Writer) error {
	switch {
	case set.IsArray() && !npy.IsName(j.outName):
		return BadInputf("the parts are .npy, so give -o a name that ends in .npy")
	case !set.IsArray() && npy.IsName(j.outName):
		return BadInputf("the parts are CSV, so %s cannot be .npy", j.outName)
	}
	out, err := j.create(j.outName, "-o")
	if err != nil {
		return err
	}
	// What is written directly cannot be taken back.
	for i := 0; out.Target() == "" && i < len(set.Parts) && err == nil; i++ {
		err = set.Parts[i].Verify()
	}
	if err == nil {
		err = set.Merge(io.MultiWriter(out, copyTo))
	}
	if errors.Is(err, jobfile.ErrChanged) {
		return BadInput(err)
	}
	if err != nil {
		return err
	}
	return out.Commit()
}

// ReportParts prints the failures and the summary of a job whose parts have been merged.
func (s *Summary) ReportParts(parts []*jobfile.Part) error {
	for _, p := range parts {
		warnOfRelease("part "+p.String(), p.Job, parts[0].Job)
		s.add(p.Counts)
	}
	return s.conclude(fmt.Sprintf("in %s from %s", Plural(len(parts), "part"), parts[0].Job.Device))
}
