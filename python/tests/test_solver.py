import importlib.resources
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import exp4

DT = 1e-5


def assert_same(got, want):
    for one, other in zip(got, want, strict=True):
        assert_array_equal(one, other)


def read_only(values):
    values.flags.writeable = False
    return values


LAYOUTS = {
    "dense": np.copy,
    "fortran": np.asfortranarray,
    "sliced": lambda values: np.repeat(values, 2, axis=-1)[..., ::2],
    "reversed": lambda values: values[::-1].copy()[::-1],
    "big-endian": lambda values: values.astype(">f8"),
    "unaligned": lambda values: np.frombuffer(bytearray(b"." + values.tobytes()), offset=1).reshape(values.shape),
    "float32": lambda values: values.astype(np.float32),
}


@pytest.mark.parametrize("shape", [(4,), (2, 2), (4, 1)])
@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_every_layout_gives_the_same_bits(solver, cells, layout, shape):
    given = [layout(values.reshape(shape + values.shape[1:])) for values in cells]
    before = [read_only(values.astype(float, order="C")) for values in given]
    want = solver.advance(before, DT)
    assert want.Y.shape == (*shape, 10) and want.status.shape == shape and (want.T != before[0]).all()
    assert_same(solver.advance(given, DT).TPY, want.TPY)
    assert_same(given, before)
    assert_array_equal(solver.ignite(given, until=DT).steps, solver.ignite(before, until=DT).steps)
    solver.advance(given, DT, inplace=True)
    assert_same(given, (values.astype(given[0].dtype) for values in want.TPY))


def test_inplace_makes_no_copy(solver, cells):
    table = np.column_stack(cells)
    for given in cells, (table[:, 0], table[:, 1], table[:, 2:]):
        assert all(got is values for got, values in zip(solver.advance(given, DT, inplace=True).TPY, given, strict=True))
    assert_array_equal(table, np.column_stack(cells))


def test_shapes_broadcast(solver, unburnt):
    grid = solver.advance(([[1200], [1300]], [1e5, 2e5, 3e5], unburnt), DT)
    one = solver.advance((1300, 3e5, list(unburnt)), DT)
    assert grid.Y.shape == (2, 3, 10) and one.T.shape == ()
    assert_array_equal(grid.Y[1, 2], one.Y)
    assert solver.advance(([], 1e5, unburnt), DT).Y.shape == (0, 10)


def test_kept_step_sizes_save_steps(solver, cells):
    step_sizes = np.zeros(8)[::2]
    first = solver.advance(cells, DT, step_sizes=step_sizes)
    kept, anew = solver.advance(first.TPY, 1e-7, step_sizes=step_sizes), solver.advance(first.TPY, 1e-7)
    assert step_sizes.all() and kept.steps.sum() < anew.steps.sum()
    assert_allclose(kept.T, anew.T, rtol=1e-6)


def test_step_sizes_cannot_be_a_state(solver, cells):
    with pytest.raises(exp4.InputError, match="T and step_sizes overlap"):
        solver.advance(cells, DT, inplace=True, step_sizes=cells[0])


def test_failed_systems_raise_and_keep_their_states(h2o2, unburnt):
    with exp4.Solver(h2o2, device="cpu", max_steps=5) as solver, pytest.raises(exp4.SystemsFailed, match="1 of 2 systems") as caught:
        solver.advance(([300, 1500], 1e5, unburnt), 1e-4)
    result = pickle.loads(pickle.dumps(caught.value)).result
    assert list(result.status) == [exp4.Status.OK, exp4.Status.TOO_MANY_STEPS] and result.T[1] == 1500
    assert_array_equal(result.Y[1], unburnt)


def test_bad_states_are_refused_and_left_alone(solver, cells):
    T, P, Y = cells
    before = [values.copy() for values in cells]
    for states, words in [
        ((T, P, Y.T), "last axis"),
        ((T, P[:3], Y), "broadcast"),
        ((T, P, Y + 0j), "complex"),
        ((T, P), "tuple"),
        ((T, P * [1, 1, np.nan, 1], Y), "system 3"),
        ((T, 1e5, Y), "P is updated in place"),
        ((T.astype(int), P, Y), "T is updated in place"),
        ((T, P, read_only(Y.copy())), "Y is read-only"),
        ((T, T, Y), "overlap"),
    ]:
        with pytest.raises(exp4.InputError, match=words):
            solver.advance(states, DT, inplace=True)
    assert_same(cells, before)


@pytest.mark.parametrize(("options", "words"), [
    ({"phase": "absent"}, "absent"), ({"rtol": 5}, "rtol 5"), ({"method": "euler"}, "euler"), ({"device": "cpu\0"}, "NUL"),
    ({"threads": 2**32 + 1}, "threads"), ({"atol": 0}, "atol cannot be 0"), ({"max_steps": 0}, "max_steps cannot be 0"),
])
def test_bad_options_are_refused(h2o2, options, words):
    with pytest.raises(ValueError, match=words):
        exp4.Solver(h2o2, **options)


def test_a_closed_solver_says_so(h2o2, cells):
    with exp4.Solver(h2o2, device="cpu", threads=1) as solver:
        assert solver.device == "cpu (1 thread)" and solver.species[solver.species_index("oh")] == "OH"
    solver.close()
    with pytest.raises(exp4.InputError, match="closed"):
        solver.advance(cells, DT)


def test_the_wheel_is_typed():
    assert (importlib.resources.files(exp4) / "py.typed").is_file()


def test_the_mechanisms_warnings_are_raised(testdata):
    with pytest.warns(exp4.MechanismWarning, match=r"odd\.inp:3: .*H2") as raised:
        solver = exp4.Solver(testdata.parent / "cmd/libexp4/testdata/odd.inp", device="cpu")
    assert [(str(w.message), w.filename) for w in raised] == [(solver.warnings[0], __file__)]


def test_solvers_share_a_built_in_mechanism(solver, cells):
    mechanism = exp4.Mechanism("h2o2")
    assert mechanism.equations[2] == "H2 + O <=> H + OH" and mechanism.molecular_weights[mechanism.species_index("o2")] == 31.998
    with exp4.Solver(mechanism, device="cpu") as one, exp4.Solver(mechanism, device="cpu") as other:
        one.close()
        assert other.mechanism is mechanism
        assert_same(other.advance(cells, DT).TPY, solver.advance(cells, DT).TPY)
    with pytest.raises(exp4.InputError, match="read already"):
        exp4.Solver(mechanism, phase="ohmech")
