package exp4

import (
	"bytes"
	"embed"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/mechanism"
)

// builtinFiles come from Cantera, so their licence, testdata/LICENSE.cantera, goes with every binary.
//
//go:embed testdata/gri30.yaml testdata/h2o2.yaml
var builtinFiles embed.FS

// BuiltinMechanisms lists the mechanisms that need no file: gri30 is GRI-Mech 3.0, for
// natural gas, and h2o2 is its part for hydrogen.
func BuiltinMechanisms() []string { return []string{"gri30", "h2o2"} }

// BuiltinMechanism loads one of BuiltinMechanisms, as mechanism.Load would from its YAML file.
func BuiltinMechanism(name string, o mechanism.Options) (*mechanism.Mechanism, error) {
	file := name + ".yaml"
	text, err := builtinFiles.ReadFile("testdata/" + file)
	if err != nil {
		return nil, engine.InputErrorf("there is no built-in mechanism %q; use %s", name, strings.Join(BuiltinMechanisms(), " or "))
	}
	return mechanism.Read(file, bytes.NewReader(text), o)
}

// LoadMechanism loads a file, as the commands do. Where there is no such file, a path such as
// "gri30" or "gri30.yaml" stands for a built-in mechanism, and builtin is then its name.
func LoadMechanism(path string, o mechanism.Options) (m *mechanism.Mechanism, builtin string, err error) {
	name := strings.TrimSuffix(path, ".yaml")
	info, err := os.Lstat(path)
	absent := errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir()
	if !absent || !slices.Contains(BuiltinMechanisms(), name) {
		m, err = mechanism.Load(path, o)
		return m, "", err
	}
	m, err = BuiltinMechanism(name, o)
	return m, name, err
}
