"""The cores that the library uses beside OpenMP. It needs GCC's libgomp."""

import os

import pytest

CORES = sorted(os.sched_getaffinity(0))[:2]
pytestmark = pytest.mark.skipif(len(CORES) < 2, reason="needs two cores")

# Prints the caller's cores, every set that a thread of the library has, and the solver's device.
PROGRAM = """
    import ctypes, os, sys, threading
    from concurrent.futures import ThreadPoolExecutor
    threads = lambda: set(map(int, os.listdir("/proc/self/task")))
    os.sched_setaffinity(0, {given})
    import exp4
    {before_load}
    hosts = threads()
    device = exp4.Solver(sys.argv[1], device="cpu").device
    {after_load}
    def work(_):
        hosts.add(threading.get_native_id())
        exp4.Solver(sys.argv[1], device="cpu")
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(64)))
        print(sorted(os.sched_getaffinity(0)), {{tuple(sorted(os.sched_getaffinity(t))) for t in threads() - hosts}}, device)
"""
OPENMP = 'ctypes.CDLL("libgomp.so.1")'


def cores_of(python, given, before_load=OPENMP, after_load="", **variables):
    program = PROGRAM.format(given=given, before_load=before_load, after_load=after_load)
    return python(program, OMP_PROC_BIND="true", **variables)


def test_openmp_does_not_confine_the_library(python):
    assert cores_of(python, CORES) == f"{CORES[:1]} { {tuple(CORES)} } cpu (2 threads)"


@pytest.mark.parametrize("variables", [{}, {"OMP_PLACES": ",".join(f"{{{core}}}" for core in CORES)}])
def test_a_launchers_binding_holds(python, variables):
    assert cores_of(python, CORES[1:], **variables) == f"{CORES[1:]} { {tuple(CORES[1:])} } cpu (1 thread)"


def test_a_later_binding_of_the_whole_process_holds(python):
    bind = f"[os.sched_setaffinity(t, {CORES[1:]}) for _ in range(2) for t in threads()]"
    assert cores_of(python, CORES, after_load=bind).startswith(f"{CORES[1:]} { {tuple(CORES[1:])} }")


def test_places_beyond_a_launchers_binding_are_not_taken(python):
    assert cores_of(python, CORES[:1], GOMP_CPU_AFFINITY=",".join(map(str, CORES))) == f"{CORES[:1]} { {tuple(CORES[:1])} } cpu (1 thread)"
