"""What the solver's calls do with arrays. test_commands.py holds their numbers to the command's."""

import pickle
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import exp4

DT = 1e-5
TIMES = [0, 2e-6, DT]


def one(states, i):
    return [values[i] for values in states]


def test_one_state_broadcasts_against_many_times(solver, cells):
    state = one(cells, 0)
    got = solver.advance(state, [[0], [2e-6], [DT]])
    assert got.Y.shape == (3, 1, 10) and got.T[0] == state[0] and got.steps[0] == 0
    assert_array_equal(got.Y[2, 0], solver.advance(state, DT).Y)


def test_every_form_of_multipliers_gives_the_same_bits(h2o2, solver, cells):
    equations = solver.mechanism.equations
    row = np.ones(len(equations))
    row[10] = 3
    with exp4.Solver(h2o2, device="cpu", multipliers={10: 3}) as scaled:
        want = scaled.advance(cells, DT).Y
        assert_allclose(scaled.rates_of_progress(cells, multipliers={10: 2})[:, 10], 6 * solver.rates_of_progress(cells)[:, 10])
    assert (want != solver.advance(cells, DT).Y).any()
    for form in row, [list(row)] * 4, np.tile(row, (4, 1)).astype(int), {10: 3}, {equations[10].replace(" ", ""): [3] * 4}:
        assert_array_equal(solver.advance(cells, DT, multipliers=form).Y, want)


def test_each_system_has_its_own_multipliers(solver, unburnt):
    state, factors = (1200, 1e5, unburnt), np.array([0.5, 1, 2])
    assert list(solver.ignite(state, multipliers={10: factors}).delay) == [solver.ignite(state, multipliers={10: f}).delay for f in factors]
    paths = solver.run(state, TIMES, multipliers={10: factors})
    rates = solver.rates_of_progress(paths, multipliers={10: factors})
    assert rates[:, 1:, 10].all()
    assert_allclose(rates[..., 10], factors[:, None] * solver.rates_of_progress(paths)[..., 10])


def test_an_equation_scales_all_its_duplicates(solver, cells):
    equation = "2 HO2 <=> H2O2 + O2"
    stopped = ~solver.rates_of_progress(cells, multipliers={equation: 0}).any(axis=0) & solver.rates_of_progress(cells).any(axis=0)
    assert [solver.mechanism.equations[i] for i in np.flatnonzero(stopped)] == [equation] * 2


def test_many_systems_with_common_multipliers_go_in_parts(h2o2, cells):
    states = [np.repeat(values, 3000, axis=0) for values in cells]
    with exp4.Solver(h2o2, device="cpu", threads=1) as solver:
        few, many = (solver.run(given, [1e-13, 1e-12], multipliers={10: 2}) for given in (cells, states))
        assert_array_equal(many.Y, np.repeat(few.Y, 3000, axis=0))
        assert_array_equal(solver.heat_release(many.TPY), np.repeat(solver.heat_release(few.TPY), 3000, axis=0))


def test_trajectories_end_where_advance_does(solver, cells):
    grid = [values.reshape(2, 2, *values.shape[1:]) for values in cells]
    paths = solver.run(grid, TIMES)
    assert paths.Y.shape == (2, 2, 3, 10) and paths.status.shape == (2, 2) and list(paths.t) == TIMES
    assert_allclose(paths.Y[..., -1, :], solver.advance(grid, DT).Y, rtol=1e-5, atol=1e-12)
    assert_array_equal(solver.run(grid, [DT]).Y[..., -1, :], solver.advance(grid, DT).Y)
    assert_allclose(paths.X, solver.evaluate(paths, "X_*"), rtol=1e-14)
    steps = solver.run(one(cells, 0), until=DT)
    assert steps.Y.shape == (steps.steps + 1, 10) and steps.T[-1] == pytest.approx(paths.T[0, 0, -1], rel=1e-6)


def test_a_failed_trajectory_keeps_its_start(h2o2, unburnt):
    with exp4.Solver(h2o2, device="cpu", max_steps=5) as solver:
        with pytest.raises(exp4.SystemsFailed, match="1 of 2 systems") as caught:
            solver.run(([1500, 300], 1e5, unburnt), [0, 1e-4])
        paths = pickle.loads(pickle.dumps(caught.value)).result
        assert list(paths.status) == [exp4.Status.TOO_MANY_STEPS, exp4.Status.OK]
        assert np.isnan(paths.T).tolist() == np.isnan(solver.heat_release(paths)).tolist() == [[False, True], [False, False]]
        assert list(paths.columns()["system"]) == list(solver.properties(paths).columns()["system"]) == [1, 2, 2]
        with pytest.raises(exp4.SystemsFailed) as caught:
            solver.run((1500, 1e5, unburnt), until=1e-4, log=True)
        assert len(caught.value.result.t) == caught.value.result.log.accepted.sum() + 1


def test_the_jacobian_is_the_slope_of_the_rates(solver, cells):
    def slopes(T, P, Y):
        return solver.production_rates((T, P, Y)) * solver.mechanism.molecular_weights / solver.properties((T, P, Y))["D"][:, None]

    T, P, Y = cells
    jacobians = solver.jacobian(cells)
    assert jacobians.shape == (4, 11, 11)
    assert_allclose(jacobians[:, 1:, 0], (slopes(T + 0.01, P, Y) - slopes(T - 0.01, P, Y)) / 0.02, rtol=1e-5)


def test_no_states_give_no_rows(solver, unburnt):
    none = [], 1e5, unburnt
    assert solver.run(none, TIMES, log=True).Y.shape == (0, 3, 10) and solver.jacobian(none).shape == (0, 11, 11)
    assert solver.properties(none).columns()["cp"].shape == (0,)


@pytest.mark.parametrize(("function", "keywords", "words"), [
    ("advance", {"dt": [1, 2, 3]}, r"\(3,\) in dt"),
    ("advance", {"dt": [DT, -1, DT, DT]}, "system 2"),
    ("advance", {"dt": "1us"}, "dt holds"),
    ("advance", {"dt": [[DT]] * 2, "inplace": True}, "T is updated in place"),
    ("ignite", {"multipliers": [1, 2]}, "29 reactions"),
    ("ignite", {"multipliers": {29: 2}}, "0 to 28"),
    ("ignite", {"multipliers": {-1: 2}}, "0 to 28"),
    ("ignite", {"multipliers": {"A <=> B": 2}}, "no reaction 'A <=> B'"),
    ("ignite", {"multipliers": {2: 2, "H2 + O <=> H + OH": 3}}, "two multipliers"),
    ("ignite", {"multipliers": {2: -1}}, "factor -1"),
    ("ignite", {"log": [1, 2, 3, 4]}, "log must be"),
    ("run", {}, "either"),
    ("run", {"times": TIMES, "every": DT}, "either"),
    ("run", {"times": [DT, 0]}, "must rise"),
    ("run", {"times": []}, "0 times"),
    ("run", {"times": [TIMES]}, "one list"),
    ("run", {"until": DT}, "only one system"),
    ("run", {"until": 1, "every": 1e-12}, "at most"),
    ("evaluate", {"columns": "density"}, "nearest: D"),
    ("evaluate", {"columns": []}, "no quantity"),
])
def test_bad_arguments_are_refused(solver, cells, function, keywords, words):
    with pytest.raises(exp4.InputError, match=words):
        getattr(solver, function)(cells, **keywords)


@pytest.mark.parametrize(("options", "words"), [
    ({"pressure_rise": 20, "reactor": "pressure"}, "contradicts"),
    ({"pressure_rise": 20, "volume_history": ([0, 1], [2, 1])}, "both"),
    ({"volume_history": np.ones((2, 2))}, "tuple"),
    ({"volume_history": ([], [])}, "two points"),
    ({"volume_history": ([1, 0], [2, 1])}, "does not rise"),
    ({"multipliers": {2: [1, 2]}}, "all its systems"),
])
def test_bad_reactors_are_refused(h2o2, options, words):
    with pytest.raises(exp4.InputError, match=words):
        exp4.Solver(h2o2, device="cpu", **options)


def test_a_pressure_rise_of_zero_keeps_the_volume(h2o2, cells):
    with exp4.Solver(h2o2, device="cpu", pressure_rise=0) as one, exp4.Solver(h2o2, device="cpu", reactor="volume") as other:
        assert_array_equal(one.advance(cells, DT).P, other.advance(cells, DT).P)


def test_a_small_call_that_proves_long_is_undone_and_repeated(h2o2, cells, monkeypatch):
    """The limit is reached at once, and half of the systems are made to look advanced by then."""
    calls, real_call = sys.modules["exp4._calls"], sys.modules["exp4._calls"].call
    stopped = []

    def call(name, solver, batch, *arguments):
        try:
            real_call(name, solver, batch, *arguments)
        except calls.Stopped:
            cells[0][:2] = step_sizes[:2] = 1000
            stopped.append(name)
            raise

    step_sizes = np.zeros(4)
    monkeypatch.setattr(calls, "BRIEF_SECONDS", np.inf)
    with exp4.Solver(h2o2, device="cpu", threads=1) as solver:
        want = solver.advance(cells, DT, log=True)
        monkeypatch.setattr(calls, "PATIENCE_SECONDS", 1e-300)
        monkeypatch.setattr(calls, "call", call)
        got = solver.advance(cells, DT, inplace=True, step_sizes=step_sizes, log=True)
    assert stopped == ["exp4_advance"]
    assert_array_equal(got.Y, want.Y)
    assert_array_equal(got.log.h, want.log.h)


def test_a_data_frame_has_the_columns(solver, cells):
    pytest.importorskip("pandas")
    paths = solver.run(cells, TIMES)
    frame = paths.to_pandas(basis="mole")
    assert list(frame.columns[:5]) == ["system", "t", "T", "P", "X_H2"] and frame.shape == (12, 14)
    assert_array_equal(frame[frame.system == 2]["T"], paths.T[1])
