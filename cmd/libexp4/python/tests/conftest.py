"""These tests are of the installed wheel. EXP4 names the command to compare it with."""

from pathlib import Path

import numpy as np
import pytest

import exp4


@pytest.fixture(scope="session")
def testdata():
    return Path(__file__).resolve().parents[4] / "testdata"


@pytest.fixture(scope="session")
def h2o2(testdata):
    return testdata / "h2o2.yaml"


@pytest.fixture(scope="session")
def solver(h2o2):
    with exp4.Solver(h2o2, device="cpu") as solver:
        yield solver


@pytest.fixture
def cells(testdata):
    table = np.loadtxt(testdata / "cells/h2o2.csv", delimiter=",", skiprows=1)[:4]
    return table[:, 0].copy(), table[:, 1].copy(), table[:, 2:].copy()


@pytest.fixture
def unburnt():
    return np.array([0.028, 0, 0, 0.226, 0, 0, 0, 0, 0, 0.746])
