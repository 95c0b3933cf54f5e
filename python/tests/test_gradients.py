"""Holds the gradients to central differences, and the sensitivities of quantities to the command."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from test_studies import GAS, GRID, STATES, assert_same_table

import exp4

STEP = 1e-3
SIDES = np.exp([[-STEP], [STEP]])
T, P, BRANCHING, OXYGEN = np.array([1100.0, 1400.0]), 2e5, 10, 3


@pytest.fixture(scope="module")
def exact(h2o2):
    with exp4.Solver(h2o2, device="cpu", method="rodas5p", reactor="volume", rtol=1e-10, atol=1e-18) as solver:
        yield solver


@pytest.fixture(scope="module")
def usual(h2o2):
    with exp4.Solver(h2o2, device="cpu", reactor="volume") as solver:
        yield solver


def assert_differences(found, result, Y, factor):
    def slope(values):
        return (values[1] - values[0]) / (2 * STEP)

    changed = np.tile(Y, (2, 1, 1))
    changed[..., OXYGEN] *= SIDES
    assert_allclose(found.value, result((T, P, Y), factor), rtol=1e-4)
    assert_allclose(found.by_ln_k[:, BRANCHING], slope(result((T, P, Y), factor * SIDES)), rtol=3e-3)
    assert_allclose(found.by_T * T / 10, slope(result((T * SIDES**0.1, P, Y), factor)), rtol=3e-3)
    assert_allclose(found.by_P * P, slope(result((T, P * SIDES, Y), factor)), rtol=3e-3)
    assert_allclose(found.by_Y[:, OXYGEN] * Y[OXYGEN], slope(result((T, P, changed), factor)), rtol=3e-3)


@pytest.mark.parametrize("factor", [1.5, np.array([0.8, 2])])
def test_the_gradient_of_a_delay(usual, exact, unburnt, factor):
    found = usual.delay_gradients((T, P, unburnt), "rise:400", multipliers={BRANCHING: factor})
    assert_differences(found, lambda states, f: exact.ignite(states, "rise:400", multipliers={BRANCHING: f}).delay, unburnt, factor)


def test_the_gradient_of_a_weighted_sum(usual, exact, unburnt):
    dt, factor, by_system, weights = np.array([5e-5, 1e-5]), np.array([1.2, 0.9]), np.array([1e-3, 2e-3]), np.arange(10.0)

    def result(states, f):
        end = exact.advance(states, dt, multipliers={BRANCHING: f})
        return by_system * end.T + 1e-5 * end.P + end.Y @ weights + 30 * end.X[..., exact.species_index("OH")]

    found = usual.state_gradients((T, P, unburnt), dt, T=by_system, P=1e-5, Y=weights, X={"OH": 30}, multipliers={BRANCHING: factor})
    assert_differences(found, result, unburnt, factor)


def test_a_missing_delay_has_no_gradient(usual, unburnt):
    with pytest.warns(exp4.StudyWarning, match="system 2 has no gradient.*no-ignition"):
        found = usual.delay_gradients(([1400, 500], P, unburnt))
    assert_array_equal(found.status, [exp4.Status.OK, exp4.Status.NO_IGNITION])
    assert np.isfinite(found.by_Y[0]).all() and np.isnan(found.by_ln_k[1]).all()
    with pytest.warns(exp4.StudyWarning, match="no first stage"):
        assert np.isnan(usual.delay_gradients((1400, P, unburnt), first_stage=True).value)


@pytest.mark.parametrize(("options", "flags", "shape"), [
    ({"of": "T", "at": 2e-5}, "--of T --at 2e-5", ()),
    ({"of": ["X_OH", "T"], "at": [1e-5, 5e-5, 1e-4]}, "--of X_OH,T --at 1e-5,5e-5,1e-4", (2, 3)),
    ({"of": "Y_H2O", "at": [1e-3, 2e-3], "velocity": 20}, "--of Y_H2O --at 1mm,2mm --velocity 20", (2,)),
    ({"of": "T,X_H", "tau": 1e-4}, "--of T,X_H --tau 0.1ms", (2,)),
])
def test_the_sensitivities_of_quantities(solver, h2o2, exp4_table, options, flags, shape):
    found = solver.sensitivity(STATES, **options)
    assert found.values.shape == (2, 2, *shape, 29) and np.isfinite(found.values).all()
    assert_same_table(found.columns(top=4), exp4_table("sensitivity", h2o2, *GRID, *flags.split(), "--top", 4))


def test_a_level_temperature_profile_is_an_isothermal_flow(solver, h2o2):
    request = {"states": (1200, 1e5, exp4.Moles(GAS)), "of": "X_OH", "at": 1e-3, "velocity": 20}
    with exp4.Solver(h2o2, device="cpu", isothermal=True) as held:
        assert_allclose(solver.sensitivity(**request, temperature_profile=([0, 1], [1200, 1200])).values, held.sensitivity(**request).values, atol=1e-4)


def test_bad_requests_are_refused(solver, usual):
    state = 1200, 1e5, exp4.Moles(GAS)
    for message, request in {
        "give a weight": lambda: solver.state_gradients(state, 1e-5),
        "10 species": lambda: solver.state_gradients(state, 1e-5, Y=[1, 2]),
        "not finite": lambda: solver.state_gradients(state, 1e-5, T=np.nan),
        "needs a time": lambda: solver.sensitivity(state, of="T"),
        "exclude one another": lambda: solver.sensitivity(state, of="T", tau=1, velocity=1),
        "at constant pressure": lambda: usual.sensitivity(state, of="T", tau=1),
    }.items():
        with pytest.raises(exp4.InputError, match=message):
            request()
