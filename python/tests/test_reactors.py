"""Sources, heat loss and open reactors, where Python differs from the command."""

from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import exp4


def test_velocities_and_residence_times_broadcast(solver, unburnt):
    inlet = np.array([300.0, 400]), 1e5, unburnt
    flows = solver.flow(inlet, [[1], [2], [4]], [1, 2])
    assert flows.Y.shape == (3, 2, 2, 10)
    assert_allclose(flows.t[:, 1], [[1, 2], [0.5, 1], [0.25, 0.5]], 1e-9)
    steady = solver.stir(inlet, [[1e-7], [1e-2]])
    assert_array_equal(steady.T > 2000, [[False, False], [True, True]])
    assert_array_equal(inlet[0], steady.T_in[1])


def test_one_system_has_no_axes(solver, unburnt):
    inlet = 300, 1e5, unburnt
    burnt, limit = solver.equilibrate(inlet), solver.extinction(inlet)
    assert burnt.T.shape == limit.tau.shape == ()
    assert limit.T < solver.stir(inlet, 2 * limit.tau).T < burnt.T


def test_sources_follow_the_species_order_of_the_states(solver, unburnt):
    backwards = SimpleNamespace(TPY=(300, 1e5, unburnt[::-1]), species_names=solver.species[::-1])
    for sources in np.eye(10)[0], {"N2": 1}:
        assert solver.advance(backwards, 1, sources=sources).Y[0] == pytest.approx(1.746 / 2)


def test_failures_leave_the_other_results(h2o2, solver, unburnt):
    with pytest.raises(exp4.SystemsFailed, match="depleted") as caught:
        solver.advance((300, 1e5, unburnt), 1, sources={"H2": [-0.01, -0.1]})
    assert list(caught.value.result.status) == [exp4.Status.OK, exp4.Status.DEPLETED]
    with exp4.Solver(h2o2, device="cpu", max_steps=40) as brief, pytest.raises(exp4.SystemsFailed, match="system 2, .* at x = ") as caught:
        brief.flow(([300, 1400], 1e5, unburnt), 1, [0, 1e-3])
    assert list(caught.value.result.columns()["system"]) == [1, 1, 2]


@pytest.mark.parametrize(
    ("options", "call", "words"),
    [
        ({"wall_temperature": 300}, None, "needs heat_loss"),
        ({"heat_loss": 0, "isothermal": True}, None, "contradicts"),
        ({"heat_loss": -1}, None, "heat loss"),
        ({"heat_loss": 1}, lambda solver, _: solver.validate([]), "lose heat"),
        ({}, lambda solver, gas: solver.advance(gas, 1, sources={"N2": -1}), "empties"),
        ({}, lambda solver, gas: solver.advance(gas, 1, sources={"H20": 1}), "H2O"),
        ({}, lambda solver, gas: solver.advance(gas, 1, sources={"H2": 1, "h2": 1}), "twice"),
        ({}, lambda solver, gas: solver.advance(gas, 1, sources=[1, 2]), "10 species"),
        ({}, lambda solver, gas: solver.equilibrate(gas, "SV"), "HP"),
        ({}, lambda solver, gas: solver.stir(gas, 0), "residence time"),
        ({"reactor": "volume"}, lambda solver, gas: solver.stir(gas, 1), "constant pressure"),
        ({"isothermal": True}, lambda solver, gas: solver.extinction(gas), "isothermal"),
        ({}, lambda solver, gas: solver.flow(gas, 0, [1]), "velocity"),
        ({}, lambda solver, gas: solver.flow(gas, 1), "distances, or length"),
        ({}, lambda solver, gas: solver.flow(gas, [1, 2], length=1), "only one system"),
        ({}, lambda solver, gas: solver.flow(gas, 1, [1], temperature_profile=([0, 0], [300, 400])), "does not rise"),
    ],
)
def test_bad_input(h2o2, unburnt, options, call, words):
    with pytest.raises(exp4.InputError, match=words), exp4.Solver(h2o2, device="cpu", **options) as solver:
        call(solver, (300, 1e5, unburnt))
