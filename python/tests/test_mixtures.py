"""Holds mixtures, and the reports on a mechanism and on the devices, to the command's."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import exp4


@pytest.fixture(scope="module")
def gri30():
    return exp4.Mechanism("gri30")


@pytest.mark.parametrize("mixture", [
    {"phi": 0.7, "fuel": "CH4"},
    {"phi": 2, "fuel": "CH4:0.9,C2H6:0.1", "oxidizer": "O2:1,AR:3", "diluent": "CO2:10%"},
    {"X": "CH4:500ppm,O2:1%,AR:balance"},
    {"Y": "ch4:1,air:17", "diluent": "H2O:0.2"},
])
def test_mixtures_are_the_commands(gri30, exp4_table, mixture):
    flags = [word for name, value in mixture.items() for word in (f"-{name}" if name in "XY" else f"--{name}", value)]
    table = exp4_table("run", "gri30", "-T", 300, "-P", "1atm", "--time", "1ns", *flags)
    Y = gri30.mass_fractions(**mixture)
    assert_allclose(Y, [table[f"Y_{name}"][0] for name in gri30.species], rtol=1e-14)
    moles = Y / gri30.molecular_weights
    assert_allclose(gri30.mole_fractions(**mixture), moles / moles.sum(), rtol=1e-14)


def test_phi_may_have_any_shape(gri30):
    phi = np.array([[0, 0.5, 1], [1.5, 2, 3]]).T
    X = gri30.mole_fractions(phi=phi, fuel={"CH4": np.float64(1)})
    assert_allclose(2 * X[..., gri30.species_index("CH4")] / X[..., gri30.species_index("O2")], phi)
    assert gri30.mass_fractions(phi=[], fuel="CH4").shape == (0, 53)


def test_arrays_change_their_basis(gri30):
    amounts = np.random.default_rng(1).integers(0, 9, (53, 3, 2)).T
    X = amounts / amounts.sum(axis=-1, keepdims=True)
    Y = gri30.mass_fractions(X=amounts)
    assert_allclose(Y, X * gri30.molecular_weights / (X @ gri30.molecular_weights)[..., None], rtol=1e-14)
    assert_allclose(gri30.mole_fractions(Y=Y), X, rtol=1e-14)
    assert_allclose(gri30.mole_fractions(X=amounts), X, rtol=1e-14)


@pytest.mark.parametrize(("mixture", "message"), [
    ({}, "in one way"),
    ({"phi": 1}, "in one way"),
    ({"fuel": "CH4"}, "in one way"),
    ({"X": "CH4", "phi": 1}, "in one way"),
    ({"X": "CH4", "Y": "CH4"}, "in one way"),
    ({"X": "CH4", "oxidizer": "O2"}, "in one way"),
    ({"X": "CH5:1,O2:2"}, "X: .*CH5"),
    ({"X": {}}, "must name a gas"),
    ({"X": "CH4", "diluent": ""}, "must name a gas"),
    ({"phi": [1, -1], "fuel": "CH4"}, "phi is -1"),
    ({"phi": "1", "fuel": "CH4"}, "not real numbers"),
    ({"phi": 1, "fuel": "CH4", "diluent": "AR:90"}, "diluent: .*nothing to dilute"),
    ({"X": np.r_[2, -1, np.zeros(51)]}, "X holds the negative amount -1"),
    ({"Y": -np.ones(53)}, "negative amount"),
    ({"Y": np.ones(52)}, "53 species"),
    ({"Y": np.ones(53), "diluent": "AR:0.5"}, "whole mixture"),
])
def test_a_bad_mixture_is_refused(gri30, mixture, message):
    with pytest.raises(exp4.InputError, match=message):
        gri30.mass_fractions(**mixture)


def test_text_stands_for_Y_only_with_its_basis(solver):
    text = "H2:2,O2:1,AR:7"
    for composition, Y in (exp4.Moles(text), solver.mechanism.mass_fractions(X=text)), (exp4.Masses(text), [2, 0, 0, 1, 0, 0, 0, 0, 7, 0]):
        assert_allclose(solver.ignite(([1200, 1300], 1e5, composition)).delay, solver.ignite(([1200, 1300], 1e5, Y)).delay, rtol=1e-6)
    with pytest.raises(exp4.InputError, match=r"exp4\.Moles"):
        solver.ignite((1200, 1e5, text))


def test_net_coefficients_turn_rates_of_progress_into_production(solver, cells):
    production = solver.rates_of_progress(cells) @ solver.mechanism.net_coefficients("oh")
    assert_allclose(production, solver.production_rates(cells)[:, solver.species_index("OH")], rtol=1e-9)


def test_the_report_on_a_mechanism_is_that_of_check(exp4_command, testdata):
    path, phase = testdata / "ndodecane-reitz.yaml", "nDodecane_IG"
    mechanism, report = exp4.Mechanism(path, phase=phase), exp4_command("check", path, "--phase", phase).stdout
    assert f"phase {mechanism.phase}: {len(mechanism.elements)} elements, {len(mechanism.species)} species" in report
    listed = re.findall(r"reaction (\d+), .*: the (\w+) rate is (\S+) times .* at (\S+) K and (\S+) atm", report)
    excesses = mechanism.collision_excesses()
    assert excesses and [(e.reaction + 1, e.reverse) for e in excesses] == [(int(row[0]), row[1] == "reverse") for row in listed]
    assert_allclose([(e.ratio, e.T, e.P / 101325) for e in excesses], np.array([row[2:] for row in listed], float), rtol=5e-3)


def test_the_devices_are_the_commands(exp4_command):
    lines, devices = exp4_command("devices").stdout.splitlines(), exp4.devices()
    assert_array_equal([device.name for device in devices], [line.split()[0] for line in lines])
    for device, line in zip(devices, lines, strict=True):
        assert device.description in line and (device.unusable is not None) == ("unusable" in line)
