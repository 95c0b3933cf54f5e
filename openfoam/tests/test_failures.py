# SPDX-License-Identifier: GPL-3.0-or-later
"""What cannot be done stops the run, and says why."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from cases import CHEMISTRY, THERMO, Case, counterflow


def reproduce(message: str, folder: Path) -> subprocess.CompletedProcess[str]:
    (command,) = re.findall(r"(?m)^ +(exp4 advance .*)$", message)
    return subprocess.run(command, shell=True, cwd=folder, capture_output=True, text=True, check=False)


def test_failed_cell(flame: Case, tmp_path: Path) -> None:
    case = flame.copy(tmp_path / "case").with_exp4("maxSteps 4; method rodas4; reactor volume; relTol 3e-7;")
    case.path = case.path.rename(tmp_path / "a&touch>made`true`(b)")
    log = case.stops()
    found = re.search(r"cannot advance cell (\d+): (too-many-steps at t = \S+ s, h = \S+ s).*\n +T = (\S+) K", log)
    assert found, log
    assert float(found[3]) == pytest.approx(flame.field("T")[int(found[1])], rel=1e-6)

    again = reproduce(log, tmp_path)
    assert again.returncode == 1 and found[2] in again.stderr, again.stderr
    assert list(tmp_path.iterdir()) == [case.path]


@pytest.mark.parametrize("ranks", [0, 2])
def test_bad_state(case: Case, ranks: int) -> None:
    bad, half = 150, len(case.field("T")) // 2
    for name, change in {"AR": -0.05, "N2": 0.05}.items():
        values = case.field(name) * (2 * half // len(case.field(name)))
        values[bad] += change
        case.set_field(name, values)
    case.with_exp4().add(CHEMISTRY, "Treact 294;")  # some cells are not in the batch
    if ranks:
        case.decompose((0, 1)).stops(ranks)
        message = (case.path / "exp4Failure/rank1/message").read_text()
    else:
        message = case.stops()
    assert (f"cell {bad - half} of rank 1:" if ranks else f"cell {bad}:") in message
    assert re.search(r"Y = .* AR:-0.0(5|49)", message)

    again = reproduce(message, case.path)
    assert again.returncode == 2 and re.search(r"AR.*-0.0(5|49)", again.stderr), again.stderr


@pytest.fixture
def small(tmp_path: Path) -> Case:
    return counterflow(tmp_path / "case", variant="", mesh="4 2 1").with_exp4()


@pytest.mark.parametrize(
    "entries, message",
    [
        ("exp4Coeffs { rtol 1e-6; }", "Unknown entry rtol; exp4Coeffs takes"),
        ("exp4coeffs { }", "Unknown entry exp4coeffs"),
        ("exp4Coeffs { method seulex; }", "seulex"),
        ("exp4Coeffs { reactor open; }", "open"),
        ("exp4Coeffs { device cuda; }", 'device is "cuda", and must be'),
        ("exp4Coeffs { device gpu:0,; }", 'device is "gpu:0,", and must be'),
        ("exp4Coeffs { device gpu:9999; }", "no usable GPU"),
        ("exp4Coeffs { relTol 0; }", "relTol is 0, and must be"),
        ("exp4Coeffs { absTol -1e-9; }", "absTol is -1e-09, and must be"),
        ("exp4Coeffs { relTol tight; }", "tight"),
        ("exp4Coeffs { threads 0; }", "threads is 0, and must be"),
        ("exp4Coeffs { maxSteps 2.5; }", "2.5"),
        ("chemistryType { method TDAC; }", "cannot honour TDAC"),
    ],
)
def test_bad_settings(small: Case, entries: str, message: str) -> None:
    assert message in small.add(CHEMISTRY, entries).stops().partition("FOAM FATAL")[2]


def test_real_gas(small: Case) -> None:
    for species in ("CH4", "O2", "N2", "CO2", "H2O"):
        small.add("constant/thermo.compressibleGas", f"{species} {{ equationOfState {{ Tc 126; Vc 0.09; Pc 3.4e6; omega 0.04; }} }}")
    log = small.add(THERMO, "thermoType { equationOfState PengRobinsonGas; }").stops()
    assert re.search("cannot honour the thermoType .*PengRobinsonGas", log), log


def test_unknown_rate(small: Case) -> None:
    small.add("constant/reactions", "reactions { methaneReaction { type irreversibleLandauTellerReaction; B 1; C 1; } }")
    found = re.search(r"(\S+):(\d+):.*LandauTeller", small.stops())
    assert found and "LandauTeller" in Path(found[1]).read_text().splitlines()[int(found[2]) - 1]


def test_rates_that_disagree(case: Case) -> None:
    """An installation may have another standard pressure, which moves OpenFOAM's equilibrium constants by 1.3%."""
    settings = Path(os.environ["WM_PROJECT_DIR"], "etc/controlDict").read_text()
    constants = "DimensionedConstants { SICoeffs { standard { Pstd Pstd [1 -1 -2 0 0 0 0] 101325; } } }"
    log = case.with_exp4().stops(FOAM_CONTROLDICT=settings + constants)
    assert "exp4 and OpenFOAM disagree on the rate of the reaction" in log, log
