"""Runs the examples as their docstrings say, and checks what they find."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import exp4


@pytest.fixture
def example(tmp_path, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")  # compiling kernels would take longer than the examples

    def run(name, *arguments):
        script = Path(__file__).parents[1] / "examples" / name
        return subprocess.run([sys.executable, script, *arguments], cwd=tmp_path, check=True, stdout=subprocess.PIPE, text=True).stdout

    return run


def test_the_ntc_region_moves_up_with_pressure(example, testdata, tmp_path):
    low, high = map(int, re.findall(r"up to (\d+) K", example("ntc.py", testdata / "ndodecane-reitz.yaml", "ntc.png")))
    assert 850 < low < high < 1050
    assert (tmp_path / "ntc.png").read_bytes().startswith(b"\x89PNG")


def test_the_training_set_holds_states_and_their_next_states(example, tmp_path):
    example("training_set.py", "pairs.npz")
    with np.load(tmp_path / "pairs.npz") as pairs, exp4.Solver("h2o2", device="cpu", rtol=1e-9) as solver:
        assert pairs["Y"].shape == (200, 50, 10) and (pairs["T"][:, -1] > 2000).all()
        then = solver.advance((pairs["T"][0], pairs["P"][0], pairs["Y"][0]), pairs["dt"])
        np.testing.assert_allclose(pairs["next_T"][0], then.T, rtol=1e-6)
        np.testing.assert_allclose(pairs["next_Y"][0], then.Y, rtol=1e-5, atol=1e-10)


def test_chain_branching_makes_the_most_OH(example, tmp_path):
    assert example("rate_of_production.py", "production.png").splitlines()[0] == "H + O2 <=> O + OH"
    assert (tmp_path / "production.png").read_bytes().startswith(b"\x89PNG")


def test_the_fit_recovers_the_factors(example):
    assert re.findall(r": ([\d.]+)", example("fit_rates.py")) == ["1.300", "0.600", "1.500"]


def test_the_leading_reactions_give_the_delays(example):
    printed = example("rank_reactions.py")
    assert printed.startswith("0.63  CH3 + HO2 <=> CH3O + OH")
    errors = [float(error) for error in re.findall(r"([\d.]+)%", printed)]
    assert errors[-1] < 2 < errors[0]
