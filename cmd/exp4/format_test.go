package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/exp4/exp4/internal/chemtest"
)

// samples copies the files that the first format's release wrote, and returns a way to read one.
func samples(t *testing.T) (read func(name string) []byte) {
	folder := t.TempDir()
	chemtest.Must(t, os.CopyFS(folder, os.DirFS(filepath.Join("testdata", "v1"))))
	t.Chdir(folder)
	return func(name string) []byte {
		data, err := os.ReadFile(name)
		chemtest.Must(t, err)
		return data
	}
}

// resumableSamples is samples, with the mechanism and the kind of device that wrote them.
func resumableSamples(t *testing.T) (mechanism string, read func(name string) []byte) {
	if runtime.GOARCH != "amd64" {
		t.Skip("the samples are from amd64")
	}
	mechanism, err := filepath.Abs(filepath.Join("..", "..", "testdata", "h2o2.yaml"))
	chemtest.Must(t, err)
	t.Setenv("EXP4_SIMD", "go")
	return mechanism, samples(t)
}

func TestPartsOfVersion1Merge(t *testing.T) {
	read := samples(t)
	for _, extension := range []string{".csv", ".npy"} {
		chemtest.Must(t, dispatch(t.Context(), new(files), []string{"merge", "part1" + extension, "part0" + extension, "-o", "out" + extension}))
		if !bytes.Equal(read("out"+extension), read("whole"+extension)) {
			t.Errorf("got %q", read("out"+extension))
		}
	}
}

func TestEveryDamageToAPartIsNamed(t *testing.T) {
	read := samples(t)
	for _, extension := range []string{".csv", ".npy"} {
		sound := read("part1" + extension)
		for at := 0; at < len(sound); at += 5 {
			flipped := slices.Clone(sound)
			flipped[at] ^= '"' ^ ','
			for _, damaged := range [][]byte{flipped, sound[:at], slices.Delete(slices.Clone(sound), at, at+1)} {
				chemtest.Must(t, os.WriteFile("bad", damaged, 0o600))
				used := new(files)
				err := dispatch(t.Context(), used, []string{"merge", "part0" + extension, "bad", "-o", "out" + extension})
				used.release()
				if _, missing := os.Stat("out" + extension); err == nil || !strings.HasPrefix(err.Error(), "bad: ") || missing == nil {
					t.Fatalf("damage at byte %d of the %s gives %v", at, extension, err)
				}
			}
		}
	}
}

func TestInterruptedJobOfVersion1Resumes(t *testing.T) {
	mechanism, err := filepath.Abs(filepath.Join("..", "..", "testdata", "h2o2.yaml"))
	chemtest.Must(t, err)
	read := samples(t)
	earlier := bytes.Join(bytes.SplitAfter(read("stopped.csv.exp4-partial"), []byte("\n"))[:17], nil)
	t.Setenv("EXP4_SIMD", "go")
	flags := strings.Fields("-T 1000:1590:10 -P 1atm --phi 1 --fuel H2 --device cpu --plot delays.svg -o stopped.csv --resume")
	messages, err := exec.Command("exp4", append([]string{"sweep", mechanism}, flags...)...).CombinedOutput()
	if runtime.GOARCH != "amd64" {
		if !bytes.Contains(messages, []byte("not cpu (amd64)")) {
			t.Errorf("another kind of device gives %s", messages)
		}
		return
	}
	if err != nil || !bytes.Contains(messages, []byte("after 16 rows")) || !bytes.Contains(messages, []byte("60 systems")) {
		t.Fatalf("%v: %s", err, messages)
	}
	if table := read("stopped.csv"); !bytes.HasPrefix(table, earlier) || bytes.Count(table, []byte(",ok,")) != 60 {
		t.Errorf("got %s", table)
	}
}

func TestPartsOfVersion1WithAnUnmarkedHeadingResumeAndMerge(t *testing.T) {
	mechanism, read := resumableSamples(t)
	sweep := append([]string{"sweep", mechanism}, strings.Fields("--states formula.csv --time 1ns --device cpu --shard 1/2 -o")...)
	for heading, flags := range map[string][]string{",=id\n": {"formula1.csv", "--resume"}, ",'=id\n": {"new.csv"}} {
		for _, args := range [][]string{slices.Concat(sweep, flags), {"merge", flags[0], "formula0.csv", "-o", "out.csv"}} {
			if messages, err := exec.Command("exp4", args...).CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, messages)
			}
		}
		if table := string(read("out.csv")); !strings.Contains(table, heading) || strings.Count(table, ",no-ignition,") != 60 {
			t.Errorf("%v gives %s", flags, table)
		}
	}
}

func TestArrayOfVersion1ResumesWithItsOwnColumnTypes(t *testing.T) {
	mechanism, read := resumableSamples(t)
	for output, want := range map[string]string{"density.npy --resume": "('D', '<i8')", "new.npy": "('D', '<f8')"} {
		flags := strings.Fields("--states density.csv --dt 1ns --device cpu -o " + output)
		if messages, err := exec.Command("exp4", append([]string{"advance", mechanism}, flags...)...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, messages)
		}
		if table := string(read(strings.Fields(output)[0])); !strings.Contains(table, want) || !strings.Contains(table, "(60,") {
			t.Errorf("%s starts with %.500q", output, table)
		}
	}
}
