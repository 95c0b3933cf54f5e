"""States that stay on a GPU. These tests need one, or the emulated ones that .ci/run makes, and take each array library that is installed."""

import copy
import ctypes
import gc
import pickle
import sys
from types import SimpleNamespace

import numpy as np
import pytest

import exp4
from exp4 import _device_array, _dlpack

DT = 1e-14


class Lent:
    """An array of a library that exp4 knows nothing about."""

    def __init__(self, array, read_only=False):
        self._array, self.streams = array, []
        self.__cuda_array_interface__ = {"data": (0, read_only)}

    def __getitem__(self, index):
        return Lent(self._array[index])

    def __dlpack_device__(self):
        return self._array.__dlpack_device__()

    def __dlpack__(self, *, stream):
        self.streams.append(stream)
        return self._array.__dlpack__()


def own(values, gpu=0):
    array = _device_array.empty(gpu, values.shape, values.dtype)
    _device_array.on_gpu("upload", gpu, address=array._address, values=np.ascontiguousarray(values))
    return array


def plain():
    return SimpleNamespace(
        put=lambda values: Lent(own(values)), take=lambda array: Lent(_device_array.borrow("it", Lent(array))),
        get=lambda lent: np.asarray(lent._array), address=lambda lent: lent._array._address, mutable=True,
    )


def torch():
    module = pytest.importorskip("torch")
    return SimpleNamespace(
        put=lambda values: module.tensor(values, device="cuda"), take=module.from_dlpack,
        get=lambda array: array.cpu().numpy(), address=lambda array: array.data_ptr(), mutable=True,
    )


def cupy():
    module = pytest.importorskip("cupy")
    return SimpleNamespace(put=module.array, take=module.from_dlpack, get=module.asnumpy, address=lambda array: array.data.ptr, mutable=True)


def jax():
    module = pytest.importorskip("jax")
    module.config.update("jax_enable_x64", True)
    return SimpleNamespace(
        put=module.numpy.array, take=module.dlpack.from_dlpack, get=np.asarray, address=lambda array: array.unsafe_buffer_pointer(), mutable=False
    )


@pytest.fixture(scope="module")
def solver():
    if reason := exp4.devices()[1].unusable:
        pytest.skip(f"needs a GPU: {reason}")
    with exp4.Solver("gri30", device="gpu", max_steps=8) as solver:
        yield solver


@pytest.fixture(params=[plain, torch, cupy, jax])
def library(request, solver):
    return request.param()


@pytest.fixture
def states():
    Y = np.random.default_rng(1).random((2, 2, 53))
    return np.array([[1200.0, 1400], [1600, 1800]]), np.full((2, 2), 1e5), Y / Y.sum(axis=-1, keepdims=True)


def assert_same(library, got, want, *names):
    """Also that the library takes each without a copy."""
    for name in names:
        array = getattr(got, name)
        taken = library.take(array)
        assert library.address(taken) == array.__cuda_array_interface__["data"][0]
        values, wanted = library.get(taken), getattr(want, name)
        assert (values.shape, values.dtype, values.tobytes()) == (wanted.shape, wanted.dtype, wanted.tobytes()), name


def test_advance_gives_the_hosts_bytes_and_leaves_the_states(solver, library, states):
    given = [library.put(values) for values in states]
    got, want = solver.advance(given, DT), solver.advance(states, DT)
    assert_same(library, got, want, "T", "P", "Y", "status", "steps", "rejected")
    assert_same(library, solver.advance(got, DT), solver.advance(want, DT), "T", "Y")
    assert all(np.array_equal(library.get(array), values) for array, values in zip(given, states))
    assert (want.T != states[0]).all()
    np.testing.assert_equal(got.columns(basis="mole"), want.columns(basis="mole"))


def test_sections_are_advanced_in_place(solver, library, states):
    packed = np.concatenate([states[0][..., None], states[1][..., None], states[2]], axis=-1)
    given, sizes, step_sizes = library.put(packed), np.zeros((2, 2)), library.put(np.zeros((2, 2)))
    if not library.mutable:
        with pytest.raises(exp4.InputError, match="read-only"):
            solver.advance([library.put(values) for values in states], DT, inplace=True)
        return
    for _ in range(3):
        solver.advance((given[..., 0], given[..., 1], given[..., 2:]), DT, inplace=True, step_sizes=step_sizes)
        solver.advance((packed[..., 0], packed[..., 1], packed[..., 2:]), DT, inplace=True, step_sizes=sizes)
    assert np.array_equal(library.get(given), packed) and np.array_equal(library.get(step_sizes), sizes) and sizes.all()


def test_arguments_broadcast_from_either_memory_and_any_type(solver, library, states):
    T, Y, dt = np.array([[1200], [1500]]), states[2][0, 0].astype(np.float32), np.array([DT, 0, 2 * DT])
    sources, factors = 1e6 * states[2][0, :, None], np.linspace(0.5, 2, 325)
    want = solver.advance((T, 1e5, Y), dt, sources=sources, energy_sources=1e15, multipliers=factors)
    put = library.put
    for got in (
        solver.advance((put(T), 1e5, put(Y)), put(dt), sources=put(sources), energy_sources=put(np.array(1e15)), multipliers=put(factors)),
        solver.advance((T, put(np.array(1e5)), Y), dt, sources=sources, energy_sources=1e15, multipliers=factors),
    ):
        assert_same(library, got, want, "T", "P", "Y")


def test_trajectories_and_their_rates(solver, library, states):
    times, factors = [0, DT, 1], np.linspace(0.5, 2, 4 * 325).reshape(2, 2, 325)
    with pytest.raises(exp4.SystemsFailed) as on_host:
        solver.run(states, times, multipliers=factors)
    with pytest.raises(exp4.SystemsFailed) as on_device:
        solver.run([library.put(values) for values in states], times, multipliers=library.put(factors))
    got, want = on_device.value.result, on_host.value.result
    assert str(on_device.value) == str(on_host.value)
    assert_same(library, got, want, "T", "P", "Y", "status")
    for rates in solver.production_rates, solver.rates_of_progress, solver.heat_release:
        values, wanted = library.get(library.take(rates(got, multipliers=library.put(factors)))), rates(want, multipliers=factors)
        np.testing.assert_allclose(values, wanted, rtol=0, atol=1e-12 * np.nanmax(abs(wanted)))
    quantities = solver.properties(got)
    np.testing.assert_allclose(quantities["cp"], solver.properties(want)["cp"], rtol=1e-13)
    assert list(quantities.columns()["system"]) == [1, 1, 2, 2, 3, 3, 4, 4]


def test_a_bad_state_is_reported_as_on_the_host(solver, library, states):
    states[2][1, 0, 7] = -0.5
    with pytest.raises(exp4.InputError, match=r"^system 3: mass fraction 8 is -0.5, below -0.01$"):
        solver.advance([library.put(values) for values in states], DT)


def test_the_work_on_pytorchs_own_stream_comes_first(solver, states):
    module = pytest.importorskip("torch")
    want = solver.advance((1500, *states[1:]), DT)
    with module.cuda.stream(module.cuda.Stream()):
        T = module.zeros((2, 2), dtype=module.float64, device="cuda")
        module.cuda._sleep(10**9)
        T += 1500
        assert np.array_equal(solver.advance((T, *states[1:]), DT).T, want.T)


def test_no_systems(solver, library, states):
    assert solver.advance([library.put(values[:0]) for values in states], DT).Y.shape == (0, 2, 53)


def test_what_cannot_be_done_is_refused(solver, states):
    T, P, Y = (Lent(own(values)) for values in states)
    wide = Lent(own(np.full((2, 3), 1200.0)))
    for message, call in {
        "T is read-only": lambda: solver.advance((Lent(own(states[0]), read_only=True), P, Y), DT, inplace=True),
        "P is updated in place": lambda: solver.advance((T, states[1], Y), DT, inplace=True),
        "T is updated in place": lambda: solver.advance((Lent(own(states[0].astype(np.float32))), P, Y), DT, inplace=True),
        "T cannot be updated in place with its strides": lambda: solver.advance((wide[:, :2], P, Y), DT, inplace=True),
        "T holds float16": lambda: solver.advance((Lent(own(states[0].astype(np.float16))), P, Y), DT),
        "a log of steps": lambda: solver.advance((T, P, Y), DT, log=True),
        "sampled at given times": lambda: solver.run((T[0, 0], P[0, 0], Y[0, 0]), until=DT),
    }.items():
        with pytest.raises(exp4.InputError, match=message):
            call()
    assert set(P.streams) == {_dlpack.LEGACY_STREAM}


def test_views_are_numpys_and_none_shows_a_debugger_the_gpus_memory(solver):
    values, addresses = np.arange(24.0).reshape(2, 3, 4), set()
    array = own(values)

    def debugger(frame, event, returned):
        addresses.update(each.ctypes.data for each in (returned, *frame.f_locals.values()) if isinstance(each, np.ndarray))
        return debugger

    for index in np.s_[..., -1], np.s_[1, -2, 3], np.s_[1], np.s_[:, None, 1:, ::2], np.s_[-1:, ..., None, 1], np.s_[:, 5:], ():
        earlier = sys.gettrace()
        sys.settrace(debugger)
        try:
            lent = _device_array.borrow("it", Lent(array[index]))
        finally:
            sys.settrace(earlier)
        assert np.array_equal(lent, values[index]), index
    assert addresses and not addresses & set(range(array._address, array._address + values.nbytes))
    for index in np.s_[::-1], np.s_[2], np.s_[0, 0, 0, 0], np.s_[..., ...], [0]:
        with pytest.raises(IndexError):
            array[index]


def test_copies_and_comparisons_of_a_result_are_never_wrong(solver, states):
    result = solver.advance([own(values) for values in states], DT)
    for copied in copy.deepcopy(result), pickle.loads(pickle.dumps(result)):
        assert isinstance(copied.Y, np.ndarray) and np.array_equal(copied.Y, result.Y)
    for question in lambda: result.status == exp4.Status.OK, lambda: result.status != 0, lambda: not result.status[0, 0]:
        with pytest.raises(TypeError, match="from_dlpack"):
            question()


def test_each_gpu_works_on_its_own_memory(solver, states):
    if len(exp4.devices()) < 3:
        pytest.skip("needs two GPUs")
    second = [own(values, gpu=1) for values in states]
    got = solver.advance(second, DT)
    assert got.T.gpu == 1 and np.array_equal(got.T, solver.advance(states, DT).T)
    with pytest.raises(exp4.InputError, match="P is in the memory of gpu:0, but the states are in that of gpu:1"):
        solver.advance((second[0], own(states[1]), second[2]), DT)
    with exp4.Solver("gri30", device="gpu:0") as first, pytest.raises(exp4.InputError, match="T is in the memory of gpu:1, but the call runs on gpu:0"):
        first.advance(second, DT)


def test_memory_lasts_as_long_as_a_borrower_has_it(solver, states):
    allocations = getattr(ctypes.CDLL("libcuda.so.1"), "emulated_allocations", None) or pytest.skip("needs the emulated GPUs")
    gc.collect()
    before = allocations()
    with exp4.Solver("gri30", device="gpu:0") as passing:
        borrowed = _device_array.borrow("it", Lent(passing.production_rates([own(values) for values in states])))
    assert allocations() == before + 1 and np.isfinite(borrowed).all()
    with pytest.raises((RuntimeError, BufferError), match="device"):
        np.from_dlpack(borrowed)
    del borrowed
    gc.collect()
    assert allocations() == before
