package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/exp4/exp4/internal/chemtest"
)

func TestEveryDamageToAPartIsNamed(t *testing.T) {
	folder := t.TempDir()
	chemtest.Must(t, os.CopyFS(folder, os.DirFS("testdata/v1")))
	t.Chdir(folder)
	for _, extension := range []string{".csv", ".npy"} {
		sound, err := os.ReadFile("part1" + extension)
		chemtest.Must(t, err)
		for at := 0; at < len(sound); at += 5 {
			flipped := slices.Clone(sound)
			flipped[at] ^= '"' ^ ','
			for _, damaged := range [][]byte{flipped, sound[:at], slices.Delete(slices.Clone(sound), at, at+1)} {
				chemtest.Must(t, os.WriteFile("bad", damaged, 0o600))
				err := runHere(t, "merge", "part0"+extension, "bad", "-o", "out"+extension)
				if _, missing := os.Stat("out" + extension); err == nil || !strings.HasPrefix(err.Error(), "bad: ") || missing == nil {
					t.Fatalf("damage at byte %d of the %s gives %v", at, extension, err)
				}
			}
		}
	}
}
