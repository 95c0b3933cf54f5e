"""These tests are of the installed wheel. EXP4 names the command to compare it with."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import exp4


@pytest.fixture(scope="session")
def testdata():
    return Path(__file__).resolve().parents[4] / "testdata"


@pytest.fixture
def python(h2o2):
    """Runs a program in a new process, with the mechanism as its first argument, and gives what it prints."""

    def run(program, *arguments, **variables):
        command = [sys.executable, "-c", f"if True:{program}", h2o2, *arguments]
        return subprocess.run(command, env=os.environ | variables, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()

    return run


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
