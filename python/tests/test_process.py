"""The package among threads, signals and child processes."""

import multiprocessing
import signal
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest

import exp4


def burn(mechanism, states):
    with exp4.Solver(mechanism, device="cpu") as solver:
        return solver.advance(states, 1e-4).T


def test_solvers_on_threads_agree(h2o2, solver, cells):
    want = solver.advance(cells, 1e-4).T
    with ThreadPoolExecutor(4) as pool:
        alone = pool.map(burn, [h2o2] * 4, [cells] * 4)
        shared = pool.map(lambda _: solver.advance(cells, 1e-4).T, range(4))
        assert all((got == want).all() for got in (*alone, *shared))


def test_ctrl_c_ends_a_call(h2o2, unburnt):
    count = 200_000
    states = np.full(count, 1500.0), np.full(count, 1e5), np.tile(unburnt, (count, 1))
    T = states[0]

    def press_once_under_way():  # which also needs the GIL during the call
        while T[0] == 1500 and not over.wait(0.001):
            pass
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    over = threading.Event()
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job ignores it
    with exp4.Solver(h2o2, device="cpu", threads=1, rtol=1e-10) as solver:
        threading.Thread(target=press_once_under_way).start()
        with pytest.raises(KeyboardInterrupt):
            solver.advance(states, 1e-3, inplace=True)
        over.set()
        assert T[0] > 2500 and T[-1] == 1500
        assert solver.advance((1500, 1e5, unburnt), 1e-3).T == T[0]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_gets_an_error_and_a_spawned_one_works(h2o2, solver, cells):
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool, pytest.raises(exp4.Error, match="spawn"):
        pool.submit(burn, h2o2, cells).result()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert (pool.submit(burn, h2o2, cells).result() == solver.advance(cells, 1e-4).T).all()


def test_importing_leaves_fork_usable_and_cantera_alone(python):
    program = """
        import os, sys, exp4
        assert not {"cantera", "pandas"} & set(sys.modules)
        if os.fork() == 0:
            os._exit(len(exp4.Solver(sys.argv[1], device="cpu").species))
        print(os.waitstatus_to_exitcode(os.wait()[1]))"""
    assert python(program) == "10"


def test_the_first_solver_reads_the_instruction_set_from_os_environ(python):
    program = """
        import os, sys, exp4, numpy
        os.environ["EXP4_SIMD"] = "abacus"
        try:
            exp4.Solver(sys.argv[1], device="cpu").advance((1000, 1e5, numpy.full(10, 0.1)), 1e-9)
        except exp4.Error as error:
            print(error)"""
    assert "abacus" in python(program)
