// Package docs tests the manual: its examples run and print what it shows, and its links lead somewhere.
//
// The first line of a fenced block says what happens to it. Readers do not see that line.
//
//	sh              It runs. A page's blocks run in order, in one shell, in a scratch folder that has
//	                testdata/ and openfoam/.
//	csv file=NAME   It is saved as NAME, whatever its language.
//	output          The block before it must print these lines, in this order: first those of standard output,
//	                then those of standard error. "..." stands for any text, and numbers may be rounded.
//	sh needs=WHAT   It runs only with "go test ./docs -have WHAT", as .ci/run does for "library", "wheel" and "openfoam".
//	python          It runs, and needs the wheel.
package docs

import (
	"flag"
	"fmt"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/exp4/exp4/internal/chemtest"
)

var have = flag.String("have", "", "run only the pages that need `this`, with the blocks that do")

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(\\w*)(?: file=(\\S+))?(?: needs=(\\w+))?\n(.*?)^```$")
	inlineCode  = regexp.MustCompile("`[^`\n]*`")
	link        = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
	number      = regexp.MustCompile(`-?\d+(?:\.\d+)?(?:e[-+]?\d+)?`)
)

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	chemtest.Must(t, err)
	return string(text)
}

func TestExamples(t *testing.T) {
	if testing.Short() {
		t.Skip("builds exp4 and runs the manual")
	}
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skipf("needs bash: %v", err)
	}
	root, err := filepath.Abs("..")
	chemtest.Must(t, err)
	bin := t.TempDir()
	if out, err := exec.Command("go", "build", "-o", bin, "../cmd/exp4").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	// The workspace lets a Go example in a scratch folder import this checkout.
	workspace := exec.Command("go", "work", "init", root)
	workspace.Dir = bin
	chemtest.Must(t, workspace.Run())
	t.Setenv("GOWORK", filepath.Join(bin, "go.work"))
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("CUDA_VISIBLE_DEVICES", "") // compiling kernels would take longer than the examples

	for _, page := range markdownFiles(t) {
		if page == "../README.md" || filepath.Dir(page) == "../docs" {
			t.Run(filepath.Base(page), func(t *testing.T) {
				dir := t.TempDir()
				for _, folder := range []string{"testdata", "openfoam"} {
					chemtest.Must(t, os.Symlink(filepath.Join(root, folder), filepath.Join(dir, folder)))
				}
				runPage(t, read(t, page), dir)
			})
		}
	}
}

// example is a block as shell commands, with the lines that the page says they print.
type example struct{ commands, output string }

// examples lists what is to be run of a page.
func examples(t *testing.T, page string) (found []example) {
	blocks := fencedBlock.FindAllStringSubmatch(page, -1)
	if strings.Count(page, "```") != 2*len(blocks) {
		t.Fatal("a fenced block is indented, or its first line is not understood")
	}
	skipped, wanted := false, false
	for _, block := range blocks {
		language, file, needs, text := block[1], block[2], block[3], block[4]
		if language == "python" {
			needs = "wheel"
		}
		if language != "output" {
			skipped = needs != "" && needs != *have
			wanted = wanted || needs == *have
		}
		switch {
		case skipped:
		case language == "output":
			found[len(found)-1].output = text
		case file != "":
			found = append(found, example{commands: "cat >" + file + " <<'END_OF_BLOCK'\n" + text + "END_OF_BLOCK\n"})
		case language == "python":
			found = append(found, example{commands: "python3 - <<'END_OF_BLOCK'\n" + text + "END_OF_BLOCK\n"})
		case language == "sh":
			found = append(found, example{commands: text})
		}
	}
	if !wanted {
		return nil
	}
	return found
}

func runPage(t *testing.T, page, dir string) {
	list, logs := examples(t, page), t.TempDir()
	script := "set -euo pipefail\n"
	for i, e := range list {
		script += fmt.Sprintf("{\n%s} >\"$1/%d.out\" 2>\"$1/%[2]d.err\"\ntouch \"$1/%[2]d.done\"\n", e.commands, i)
	}
	shell := exec.Command("bash", "-c", script, "bash", logs)
	shell.Dir, shell.Stderr = dir, os.Stderr
	failure := shell.Run()

	for i, e := range list {
		log := filepath.Join(logs, strconv.Itoa(i))
		printed := read(t, log+".out") + read(t, log+".err")
		if _, err := os.Stat(log + ".done"); err != nil {
			t.Fatalf("%sfailed with %v:\n%s", e.commands, failure, printed)
		}
		rest := strings.Split(printed, "\n")
		for shown := range strings.Lines(e.output) {
			at := slices.IndexFunc(rest, func(line string) bool { return matches(strings.TrimSpace(shown), line) })
			if at < 0 {
				t.Errorf("%sdoes not print\n%sbut\n%s", e.commands, shown, printed)
				break
			}
			rest = rest[at+1:]
		}
	}
}

// matches says whether a printed line is the one shown. Numbers may differ by 0.5%, which allows for three digits.
func matches(shown, printed string) bool {
	pattern := number.ReplaceAllLiteralString(shown, "\x00")
	pattern = strings.NewReplacer("\x00", "("+number.String()+")", `\.\.\.`, ".*?").Replace(regexp.QuoteMeta(pattern))
	groups := regexp.MustCompile(`^\s*` + pattern + `\s*$`).FindStringSubmatch(printed)
	return groups != nil && slices.EqualFunc(number.FindAllString(shown, -1), groups[1:], func(a, b string) bool {
		want, _ := strconv.ParseFloat(a, 64)
		got, _ := strconv.ParseFloat(b, 64)
		return math.Abs(got-want) <= 0.005*math.Abs(want)
	})
}

func TestLinks(t *testing.T) {
	prose := func(path string) string { return fencedBlock.ReplaceAllString(read(t, path), "") }
	for _, page := range markdownFiles(t) {
		for _, found := range link.FindAllStringSubmatch(inlineCode.ReplaceAllString(prose(page), ""), -1) {
			target, anchor := page, found[2]
			if found[1] != "" {
				target = filepath.Join(filepath.Dir(page), found[1])
			}
			// GitHub makes an anchor of a heading's letters, digits and hyphens.
			isAnchor := func(h []string) bool {
				return anchor == strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-")
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(prose(target), -1), isAnchor) {
				t.Errorf("%s: %s has no heading for #%s", page, target, anchor)
			}
		}
	}
}

// markdownFiles lists those of the checkout. Go's test cache notes each folder that is read,
// so the examples also run again after a change to the command's source.
func markdownFiles(t *testing.T) (paths []string) {
	chemtest.Must(t, filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != ".." && strings.HasPrefix(entry.Name(), ".") {
			return filepath.SkipDir
		}
		if filepath.Ext(path) == ".md" {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}
