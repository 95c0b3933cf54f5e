# SPDX-License-Identifier: GPL-3.0-or-later
"""The tutorial's flame ends where the stock solver at tight tolerances takes it."""

import re
from pathlib import Path

import pytest
from cases import CHEMISTRY, MAJOR_SPECIES, Case, difference

STEPS, DT = 20, 1e-5


@pytest.fixture(scope="module")
def reference(flame: Case, tmp_path_factory: pytest.TempPathFactory) -> Case:
    case = flame.copy(tmp_path_factory.mktemp("reference") / "case")
    case.with_stock(1e-6).steps(STEPS, DT).run("reactingFoam")
    return case


def assert_agrees(case: Case, reference: Case) -> None:
    assert difference(case, reference, "T") < 0.5
    assert difference(case, reference, *MAJOR_SPECIES) < 5e-5


@pytest.mark.parametrize("method", ["exp4", "rodas4", "rodas5p"])
def test_serial(case: Case, reference: Case, method: str) -> None:
    log = case.with_exp4("" if method == "exp4" else f"method {method};").steps(STEPS, DT).run("reactingFoam")
    assert f"--method {method} " in log
    assert_agrees(case, reference)


def test_chemistry_off(case: Case, reference: Case) -> None:
    case.with_exp4().add(CHEMISTRY, "chemistry off;").steps(STEPS, DT).run("reactingFoam")
    assert case.field("Qdot") == [0]
    assert difference(case, reference, "T") > 50


@pytest.mark.parametrize("owners", [(0, 1), (0, 0), (1, 1)], ids=["halves", "second empty", "first empty"])
def test_two_ranks(case: Case, reference: Case, owners: tuple[int, int]) -> None:
    case.with_exp4().decompose(owners).steps(STEPS, DT).run("reactingFoam", ranks=2)
    case.run("reconstructPar", "-latestTime")
    assert_agrees(case, reference)


def test_restart(case: Case, tmp_path: Path) -> None:
    """A restart moves reactingFoam's flow by itself, so the stock solver has one too."""
    stock = case.copy(tmp_path / "stock").with_stock()
    for each in (stock, case.with_exp4()):
        for _ in range(2):
            each.steps(STEPS // 2, DT).run("reactingFoam")
    assert_agrees(case, stock)


def test_threads_change_nothing(flame: Case, tmp_path: Path) -> None:
    cases = [flame.copy(tmp_path / str(threads)).with_exp4(f"threads {threads};").steps(3, DT) for threads in (1, 3)]
    logs = [case.run("reactingFoam") for case in cases]
    assert re.findall(r"runs on (.*)", "".join(logs)) == ["cpu (1 thread)", "cpu (3 threads)"]
    assert difference(cases[0], cases[1], "T", "Qdot", "OH") == 0
