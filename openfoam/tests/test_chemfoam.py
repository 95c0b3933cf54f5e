# SPDX-License-Identifier: GPL-3.0-or-later
"""chemFoam's reactor ignites when the stock solver's does, and ends in the same state."""

from itertools import pairwise
from pathlib import Path

import pytest
from cases import CHEMISTRY, CONTROL, TUTORIALS, Case


def history(case: Case) -> list[list[float]]:
    """Rows of t, T and p."""
    case.add(CONTROL, "writePrecision 12;").run("chemFoam")
    lines = (case.path / "chemFoam.out").read_text().splitlines()
    return [[float(value) for value in line.split()] for line in lines if not line.startswith("#")]


def delay(rows: list[list[float]]) -> float:
    """The time at which T has risen by 400 K."""
    T = rows[0][1] + 400
    return next(a[0] + (b[0] - a[0]) * (T - a[1]) / (b[1] - a[1]) for a, b in pairwise(rows) if b[1] >= T)


def hydrogen(path: Path) -> Case:
    """Its mechanism is in CHEMKIN files."""
    return Case(TUTORIALS / "chemFoam/h2", path)


@pytest.mark.parametrize("constant", ["pressure", "volume"])
def test_ignition(tmp_path: Path, constant: str) -> None:
    case = hydrogen(tmp_path / "case").add("constant/initialConditions", f"constantProperty {constant};")
    # The stock solver's equations are those of neither reactor, and at constant volume chemFoam's p lags by a step.
    short = "maxDeltaT 1e-7;"
    stock = history(case.copy(tmp_path / "stock").with_stock(1e-6).add(CONTROL, short))
    rows = history(case.with_exp4().add(CONTROL, short if constant == "volume" else ""))
    assert delay(rows) == pytest.approx(delay(stock), rel=2e-3)
    assert rows[-1] == pytest.approx(stock[-1], rel=1e-4)


@pytest.mark.parametrize("constant", ["pressure", "volume"])
def test_one_step_through_ignition(tmp_path: Path, constant: str) -> None:
    """Only the right reactor gives the same products whatever the step."""
    case = hydrogen(tmp_path / "case").add("constant/initialConditions", f"constantProperty {constant};").with_exp4()
    case.add(CONTROL, "endTime 5e-4; adjustTimeStep no; deltaT 1e-7;")
    whole = case.copy(tmp_path / "whole").add(CONTROL, "deltaT 5e-4;")
    for each in (case, whole):
        each.run("chemFoam")
    assert whole.field("OH") == pytest.approx(case.field("OH"), rel=2e-3)


def test_step_sizes_are_kept(tmp_path: Path) -> None:
    """chemFoam follows the cell's step size, which starts from initialChemicalTimeStep and must grow from call to call."""
    case = hydrogen(tmp_path / "case").with_exp4("maxSteps 8;").add(CHEMISTRY, "initialChemicalTimeStep 1e-12;")
    times = [row[0] for row in history(case.add(CONTROL, "deltaT 1e-12;"))]
    steps = [b - a for a, b in pairwise(times)]
    assert steps[0] < 1e-11 and max(steps) > 1e-5
    assert all(b <= 2.5 * a for a, b in pairwise(steps))  # doubling, and stretching to meet a time of writing
