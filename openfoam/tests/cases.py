# SPDX-License-Identifier: GPL-3.0-or-later
"""Copies OpenFOAM's tutorials, edits and runs them, and reads their results."""

import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

TUTORIALS = Path(os.environ.get("FOAM_TUTORIALS") or Path(os.environ["WM_PROJECT_DIR"], "tutorials"), "combustion")
MAJOR_SPECIES = ("CH4", "O2", "H2O", "CO2", "CO")
CHEMISTRY, CONTROL, THERMO = "constant/chemistryProperties", "system/controlDict", "constant/thermophysicalProperties"


class Case:
    def __init__(self, source: Path, path: Path) -> None:
        self.path = Path(shutil.copytree(source, path))

    def copy(self, path: Path) -> "Case":
        return Case(self.path, path)

    def write(self, file: str, entries: str, kind: str = "dictionary") -> None:
        (self.path / file).write_text(f"FoamFile {{ format ascii; class {kind}; object {Path(file).name}; }}\n{entries}\n")

    def add(self, file: str, entries: str) -> "Case":
        """A later entry replaces an earlier one, and a later dictionary is merged into it."""
        with open(self.path / file, "a") as dictionary:
            print(entries, file=dictionary)
        return self

    def replace(self, file: str, pattern: str, text: str) -> "Case":
        changed, count = re.subn(pattern, text, (self.path / file).read_text())
        assert count, f"{file} has no {pattern}"
        (self.path / file).write_text(changed)
        return self

    def with_exp4(self, coeffs: str = "", device: str = "cpu") -> "Case":
        self.add(CONTROL, "libs (exp4Foam);")
        return self.add(CHEMISTRY, f"chemistryType {{ solver exp4; }} exp4Coeffs {{ device {device}; {coeffs} }}")

    def with_stock(self, rel_tol: float | None = None) -> "Case":
        """Without a tolerance, it keeps the tutorial's."""
        if rel_tol:
            self.add(CHEMISTRY, f"odeCoeffs {{ relTol {rel_tol}; absTol 1e-12; }}")
        return self.add(CHEMISTRY, "chemistryType { solver ode; }")

    def steps(self, count: int, dt: float) -> "Case":
        """Sets the next run to take some equal steps from the latest time, and to write only the last."""
        end = float(self.latest().name) + count * dt
        self.add(CONTROL, f"startFrom latestTime; adjustTimeStep no; deltaT {dt}; endTime {end}; writePrecision 15; timePrecision 10;")
        for clock in self.path.glob("**/uniform/time"):  # its step and its count of steps would override those above
            clock.unlink()
        return self.add(CONTROL, f"writeControl timeStep; writeInterval {max(count, 1)};")

    def attempt(self, *command: str, ranks: int = 0, **variables: str) -> subprocess.CompletedProcess[str]:
        if ranks:
            command = ("mpirun", "-np", str(ranks), *command, "-parallel")
        environment = os.environ | {"FOAM_SIGFPE": "true", "FOAM_SETNAN": "true", "PWD": str(self.path)} | variables
        return subprocess.run(
            command, cwd=self.path, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=900, check=False
        )

    def run(self, *command: str, ranks: int = 0, **variables: str) -> str:
        result = self.attempt(*command, ranks=ranks, **variables)
        assert result.returncode == 0, result.stdout[-4000:]
        return result.stdout

    def stops(self, ranks: int = 0, **variables: str) -> str:
        """The log of a step of reactingFoam, which must fail and write no fields."""
        fields = set(self.path.glob("**/T"))
        result = self.steps(1, 1e-4).attempt("reactingFoam", ranks=ranks, **variables)
        assert result.returncode != 0 and set(self.path.glob("**/T")) == fields, result.stdout[-4000:]
        return result.stdout

    def decompose(self, owners: Sequence[int], ranks: int = 2) -> "Case":
        """Cuts the cells into equal runs, and gives each run to its rank among the owners."""
        found = re.search(r"nCells:\s*(\d+)", (self.path / "constant/polyMesh/owner").read_text())
        assert found
        cells = int(found[1])
        self.write("constant/owners", f"({' '.join(str(owners[cell * len(owners) // cells]) for cell in range(cells))})", kind="labelList")
        self.write("system/decomposeParDict", f'numberOfSubdomains {ranks}; method manual; coeffs {{ dataFile "owners"; }}')
        self.run("decomposePar", "-time", self.latest().name)
        return self

    def latest(self) -> Path:
        return max(self.path.glob("[0-9]*"), key=lambda folder: float(folder.name))

    def field(self, name: str) -> list[float]:
        """The cells' values at the latest time. A uniform field has one."""
        found = re.search(r"internalField\s+(?:uniform ([^;]*)|nonuniform[^(]*\(([^)]*))", (self.latest() / name).read_text())
        assert found
        return [float(value) for value in (found[1] or found[2]).split()]

    def set_field(self, name: str, values: Sequence[float]) -> "Case":
        text = f"internalField nonuniform List<scalar> {len(values)} ({' '.join(map(str, values))});"
        return self.replace(f"{self.latest().name}/{name}", r"internalField[^;]*;", text)


def counterflow(path: Path, variant: str = "_GRI", mesh: str = "40 6 1") -> Case:
    """A counterflow flame on a coarse mesh. Its limited scheme would amplify the smallest differences, so this has upwind."""
    case = Case(TUTORIALS / f"reactingFoam/laminar/counterFlowFlame2D{variant}", path)
    case.replace("system/blockMeshDict", r"\(100 40 1\)", f"({mesh})").run("blockMesh")
    return case.add("system/fvSchemes", "divSchemes { div(phi,Yi_h) Gauss upwind; }")


def burning_flame(path: Path) -> Case:
    """The tutorial starts as hot nitrogen. This is its flame after 0.2 s, reached with the tutorial's own scheme."""
    case = counterflow(path)
    schemes = (case.path / "system/fvSchemes").read_text()
    case.replace("system/fvSchemes", r"divSchemes \{ div\(phi,Yi_h\) Gauss upwind; \}", "")
    case.with_exp4("method rodas5p; threads 1;").steps(400, 5e-4).run("reactingFoam")
    (case.path / "system/fvSchemes").write_text(schemes)
    return case.add(CHEMISTRY, "#remove exp4Coeffs").add(CONTROL, "#remove libs")


def difference(a: Case, b: Case, *names: str) -> float:
    """The largest over the cells and the fields."""
    assert a.latest().name == b.latest().name
    return max(abs(x - y) for name in names for x, y in zip(a.field(name), b.field(name), strict=True))
