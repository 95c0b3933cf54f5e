import cantera as ct
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import exp4


def gas_of(h2o2, species):
    known = {s.name: s for path in ("gri30.yaml", str(h2o2)) for s in ct.Species.list_from_file(path)}
    return ct.Solution(thermo="ideal-gas", species=[known[name] for name in species])


def mixtures(gas, shape):
    states = ct.SolutionArray(gas, shape)
    states.TPX = np.linspace(1200, 1500, states.size).reshape(shape), 2e5, "H2:2,O2:1,N2:4"
    return states


@pytest.mark.parametrize("reactor", ["pressure", "volume"])
@pytest.mark.parametrize("shape", [(1,), (10,), (2, 3)])
def test_a_round_trip_matches_canteras_reactor(h2o2, shape, reactor):
    gas = ct.Solution(h2o2)
    states = mixtures(gas, shape)
    gas.TPY = [values[(-1,) * len(shape)] for values in states.TPY]
    oracle = {"pressure": ct.IdealGasConstPressureReactor, "volume": ct.IdealGasReactor}[reactor](gas, clone=True)
    ct.ReactorNet([oracle]).advance(1e-4)
    with exp4.Solver(h2o2, device="cpu", reactor=reactor, rtol=1e-8) as solver:
        states.TPY = solver.advance(states, 1e-4).TPY
    for got, want in zip(states.TPY, oracle.phase.TPY, strict=True):
        assert_allclose(got[(-1,) * len(shape)], want, rtol=1e-5, atol=1e-10)


def test_species_are_matched_by_name(h2o2, solver):
    order = np.roll(range(10), 3)
    same, shuffled = mixtures(ct.Solution(h2o2), 3), mixtures(gas_of(h2o2, np.take(solver.species, order)), 3)
    assert_allclose(solver.advance(shuffled, 1e-4).Y, solver.advance(same, 1e-4).Y[:, order], rtol=1e-5)
    assert_allclose(solver.ignite(shuffled).delay, solver.ignite(same).delay, rtol=1e-5)
    assert_allclose(solver.run(shuffled, [1e-4]).X, solver.run(same, [1e-4]).X[..., order], rtol=1e-5)
    variables = [0, *(order + 1)]
    assert_allclose(solver.jacobian(shuffled), solver.jacobian(same)[:, variables][..., variables], rtol=1e-9)
    got, want = (solver.production_rates(solver.advance(states, 1e-5)) for states in (shuffled, same))
    assert_allclose(got, want[:, order], rtol=1e-5)


def test_quantities_match_canteras(h2o2, solver, cells):
    gas = ct.Solution(h2o2)
    gas.set_multiplier(2, 10)
    states, scaled = ct.SolutionArray(gas, 4), {"multipliers": {10: 2}}
    states.TPY = cells
    assert_allclose(solver.rates_of_progress(states, **scaled), states.net_rates_of_progress, rtol=1e-8)
    assert_allclose(solver.production_rates(states, **scaled), states.net_production_rates, rtol=1e-8)
    assert_allclose(solver.heat_release(states, **scaled), states.heat_release_rate, rtol=1e-8)
    assert_allclose(solver.properties(states).values.T, [states.density, states.h, states.u, states.cp, states.mean_molecular_weight])


def test_a_solution_and_a_slice_go_in_too(h2o2, solver):
    gas = ct.Solution(h2o2)
    states = mixtures(gas, 4)
    before, want = states.T, solver.advance(states, 1e-4).T
    gas.TPY = [values[0] for values in states.TPY]
    gas.TPY = solver.advance(gas, 1e-4).TPY
    assert_allclose(gas.T, want[0], rtol=1e-6)
    states[2:].TPY = solver.advance(states[2:], 1e-4).TPY
    assert_array_equal(states.T, [*before[:2], *want[2:]])


def test_other_species_are_refused(h2o2, solver):
    for states, words in [
        (mixtures(gas_of(h2o2, [*solver.species, "CH4"]), 2), "CH4"),
        (mixtures(gas_of(h2o2, ["H2", "O2", "N2"]), 2), "lack 7"),
        (mixtures(ct.Solution(h2o2), 2)("H2", "O2"), "lack 8"),
    ]:
        with pytest.raises(exp4.InputError, match=words):
            solver.advance(states, 1e-4)
    with pytest.raises(exp4.InputError, match="assign"):
        solver.advance(mixtures(ct.Solution(h2o2), 2), 1e-4, inplace=True)
