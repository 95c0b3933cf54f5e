//go:build unix

package outfile

import (
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/exp4/exp4/internal/chemtest"
)

func start(t *testing.T, name string) *File {
	t.Helper()
	f, err := Prepare(name)
	chemtest.Must(t, err)
	chemtest.Must(t, f.Stage())
	_, err = f.Write([]byte("new"))
	chemtest.Must(t, err)
	return f
}

func expectText(t *testing.T, name, want string) {
	t.Helper()
	if got, err := os.ReadFile(name); err != nil || string(got) != want {
		t.Errorf("%s holds %q, %v; want %q", name, got, err, want)
	}
}

func expectEntries(t *testing.T, want int) {
	t.Helper()
	if entries, _ := os.ReadDir("."); len(entries) != want {
		t.Errorf("the folder holds %v, want %d entries", entries, want)
	}
}

func inFolderWithOldFile(t *testing.T) {
	t.Chdir(t.TempDir())
	chemtest.Must(t, os.WriteFile("out.csv", []byte("old"), 0o600))
}

func TestOldFileStaysUntilCommit(t *testing.T) {
	inFolderWithOldFile(t)
	chemtest.Must(t, os.Chmod("out.csv", 0o662))
	start(t, "out.csv").Discard()
	expectEntries(t, 1)
	f := start(t, "out.csv")
	expectText(t, "out.csv", "old")
	chemtest.Must(t, f.Commit())
	f.Discard()
	expectText(t, "out.csv", "new")
	expectEntries(t, 1)
	if info, _ := os.Stat("out.csv"); info.Mode().Perm() != 0o662 {
		t.Errorf("the mode became %v", info.Mode())
	}
}

func TestContentsAreSyncedBeforeTheNameAndTheFolderAfter(t *testing.T) {
	t.Chdir(t.TempDir())
	var calls []string
	var answer error
	defer func(old func(*os.File) error) { syncFile = old }(syncFile)
	syncFile = func(f *os.File) error {
		info, err := f.Stat()
		chemtest.Must(t, err)
		_, absent := os.Stat("out.csv")
		calls = append(calls, fmt.Sprintf("folder %t, named %t", info.IsDir(), absent == nil))
		return answer
	}
	chemtest.Must(t, start(t, "out.csv").Commit())
	if got := strings.Join(calls, "; "); got != "folder false, named false; folder true, named true" {
		t.Errorf("synced: %s", got)
	}

	answer = syscall.EINVAL
	chemtest.Must(t, start(t, "unsynced.csv").Commit())
	answer = syscall.EIO
	lost := start(t, "lost.csv")
	if lost.Commit() == nil || Sync("out.csv") == nil {
		t.Error("a failure of the disk goes unreported")
	}
	lost.Discard()
	expectEntries(t, 2)
}

func TestDivert(t *testing.T) {
	inFolderWithOldFile(t)
	f := start(t, "out.csv")
	f.Divert()
	chemtest.Must(t, f.Commit())
	expectText(t, "out.csv", "old")
	expectText(t, f.Target(), "new")
}

func TestLinksAreKept(t *testing.T) {
	for _, target := range []string{"out.csv", "absent.csv"} {
		inFolderWithOldFile(t)
		chemtest.Must(t, os.Mkdir("sub", 0o700))
		chemtest.Must(t, os.Symlink("../"+target, "sub/link"))
		if !Same("sub/link", target) || Same("sub/link", "other.csv") {
			t.Errorf("Same does not see through the link to %s", target)
		}
		chemtest.Must(t, start(t, "sub/link").Commit())
		expectText(t, target, "new")
		if _, err := os.Readlink("sub/link"); err != nil {
			t.Errorf("the link is gone: %v", err)
		}
	}
}

func TestPipeIsWrittenDirectly(t *testing.T) {
	r, w, err := os.Pipe()
	chemtest.Must(t, err)
	chemtest.Must(t, start(t, fmt.Sprintf("/dev/fd/%d", w.Fd())).Commit())
	chemtest.Must(t, w.Close())
	if got, _ := io.ReadAll(r); string(got) != "new" {
		t.Errorf("the pipe carried %q", got)
	}
}

func TestRedirectedStandardOutputIsAppendedTo(t *testing.T) {
	inFolderWithOldFile(t)
	file, err := os.OpenFile("out.csv", os.O_WRONLY|os.O_APPEND, 0)
	chemtest.Must(t, err)
	defer func(stdout *os.File) { os.Stdout = stdout }(os.Stdout)
	os.Stdout = file
	chemtest.Must(t, start(t, "out.csv").Commit())
	chemtest.Must(t, file.Close())
	expectText(t, "out.csv", "oldnew")
}

func TestBadNamesAreRefused(t *testing.T) {
	inFolderWithOldFile(t)
	for _, name := range []string{".", "absent/", "absent/out.csv", "out.csv/x"} {
		f, err := Prepare(name)
		if err == nil {
			err = f.Stage()
		}
		if err == nil || !strings.HasPrefix(err.Error(), "cannot write "+name+": ") {
			t.Errorf("%s gives %v", name, err)
		}
	}
	expectEntries(t, 1)
}
