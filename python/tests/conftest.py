"""These tests are of the installed wheel. EXP4 names the command to compare it with."""

import csv
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import exp4


@pytest.fixture(scope="session")
def testdata():
    return Path(__file__).resolve().parents[2] / "testdata"


@pytest.fixture
def python(h2o2):
    """Runs a program in a new process, with the mechanism as its first argument, and gives what it prints."""

    def run(program, *arguments, **variables):
        command = [sys.executable, "-c", f"if True:{program}", h2o2, *arguments]
        return subprocess.run(command, env=os.environ | variables, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()

    return run


@pytest.fixture(scope="session")
def exp4_command():
    def run(*arguments, code=0):
        done = subprocess.run([os.environ["EXP4"], *map(str, arguments)], check=False, capture_output=True, text=True)
        assert done.returncode == code, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def exp4_table(exp4_command):
    """Runs the command on the CPU, and gives its table by columns: of numbers, with NaN for an empty cell, or else of text."""

    def column(cells):
        try:
            return np.array([float(cell or "nan") for cell in cells])
        except ValueError:
            return np.array(cells)

    def run(*arguments, code=0):
        rows = csv.reader(exp4_command(*arguments, "--device", "cpu", code=code).stdout.splitlines())
        return {name: column(cells) for name, *cells in zip(*rows, strict=True)}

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
