"""Shows that the installed package shares a GPU with PyTorch in one process, and disturbs neither
its context nor the legacy default stream. It exits with 1 if a check fails.

  python3 python/tests/beside_pytorch.py testdata/gri30.yaml

The mechanism must have CH4, O2 and N2.
"""

import argparse
import ctypes
import functools
import statistics
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import numpy as np
import torch  # type: ignore[import-not-found, unused-ignore]

import exp4
from exp4._library import call

LONG_KERNEL = 3 * 10**9  # clock cycles
driver = ctypes.CDLL("libcuda.so.1")


def cuda(function: str, *arguments: object) -> None:
    if code := getattr(driver, function)(*arguments):
        raise RuntimeError(f"{function} gave {code}")


def current() -> tuple[int | None, int]:
    """This thread's context and its device, or None and -1."""
    context, device = ctypes.c_void_p(), ctypes.c_int(-1)
    cuda("cuCtxGetCurrent", ctypes.byref(context))
    if context.value:
        cuda("cuCtxGetDevice", ctypes.byref(device))
    return context.value, device.value


def report(holds: bool, claim: str) -> bool:
    print("ok  " if holds else "FAIL", claim, flush=True)
    return holds


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def methane(solver: exp4.Solver, count: int) -> tuple[np.ndarray, float, np.ndarray]:
    Y = np.zeros(len(solver.species))
    Y[[solver.species_index(name) for name in ("CH4", "O2", "N2")]] = 0.055, 0.220, 0.725
    return np.linspace(1200, 1800, count), 1e6, Y


def call_on_this_thread(name: str, solver: ctypes.c_void_p, batch: ctypes.Structure, *arguments: object, progress: bool) -> None:
    """As a C program calls. The package would use another thread, which would prove nothing."""
    call(name, solver, ctypes.byref(batch), *arguments)


def keeps_context(mechanism: Path, kind: str) -> bool:
    before = current()
    with mock.patch("exp4._calls.call_on_batch", call_on_this_thread), exp4.Solver(mechanism, device="gpu:0") as solver:
        after = [current()]
        burnt = bool((solver.advance(methane(solver, 100), 0.1).T > 2500).all())
        after.append(current())
        solver.ignite(methane(solver, 100))
        after.append(current())
    after.append(current())
    return report(burnt and set(after) == {before}, f"{kind} {before} is current after new, advance, ignite and close: {set(after)}")


def check_contexts(mechanism: Path) -> list[bool]:
    cuda("cuInit", 0)
    cuda("cuCtxSetCurrent", None)
    results = [keeps_context(mechanism, "no context")]

    own = ctypes.c_void_p()
    cuda("cuCtxCreate_v2", ctypes.byref(own), 0, 0)
    results.append(keeps_context(mechanism, "a context that is not primary"))
    cuda("cuCtxPopCurrent_v2", ctypes.byref(own))
    results.append(report(current()[0] is None, "nothing was left beneath it"))
    cuda("cuCtxDestroy_v2", own)

    last = torch.cuda.device_count() - 1
    torch.cuda.set_device(last)
    ones = torch.ones(1000, device="cuda")
    results.append(keeps_context(mechanism, "PyTorch's context"))
    results.append(report(torch.cuda.current_device() == last and ones.sum().item() == 1000, f"PyTorch goes on, on device {last}"))
    return results


def spin(cycles: int) -> None:
    """Runs a kernel on the legacy default stream, and waits for that stream alone."""
    torch.cuda._sleep(cycles)
    torch.cuda.default_stream().synchronize()


def exp4_is_not_delayed(mechanism: Path) -> bool:
    with exp4.Solver(mechanism, device="gpu:0") as solver:
        advance = functools.partial(solver.advance, methane(solver, 20_000), 1e-6)
        want = advance().T  # the first call loads the kernel and takes memory, which may wait for the device
        alone = seconds(advance)
        torch.cuda._sleep(LONG_KERNEL)
        beside = seconds(advance)
        same = bool((advance().T == want).all())
        still_running = not torch.cuda.default_stream().query()
        torch.cuda.synchronize()
    return report(same and still_running, f"two calls end within a long kernel; one takes {beside:.3f} s there and {alone:.3f} s alone")


def default_stream_is_not_delayed(mechanism: Path) -> list[bool]:
    with exp4.Solver(mechanism, device="gpu:0", rtol=1e-10) as solver, ThreadPoolExecutor(1) as pool:
        ignite = functools.partial(solver.ignite, methane(solver, 16))  # few enough to leave multiprocessors free
        ignite()
        one_call, alone, done = seconds(ignite), seconds(lambda: spin(LONG_KERNEL)), threading.Event()

        def keep_busy() -> None:
            while not done.is_set():
                ignite()

        busy = pool.submit(keep_busy)
        try:
            beside = seconds(lambda: spin(LONG_KERNEL))
            waits = []
            for _ in range(200):
                time.sleep(0.002)
                waits.append(seconds(lambda: spin(1)))
        finally:
            done.set()
        busy.result()
    wait = statistics.median(waits)
    return [
        report(beside < 1.1 * alone, f"a long kernel takes {beside:.3f} s beside exp4 and {alone:.3f} s alone"),
        report(wait < one_call / 20, f"a short one takes {wait * 1e3:.3f} ms, at the median, beside calls of {one_call * 1e3:.1f} ms"),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("mechanism", type=Path)
    mechanism = parser.parse_args().mechanism

    results = check_contexts(mechanism)
    torch.cuda.set_device(0)
    spin(1)
    results.append(report(torch.cuda.current_stream().cuda_stream == 0, "PyTorch works on the legacy default stream"))
    results += [exp4_is_not_delayed(mechanism), *default_stream_is_not_delayed(mechanism)]
    mapped = {line.split()[-1] for line in Path("/proc/self/maps").read_text().splitlines() if "libnvrtc" in line}
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}, with", *sorted(mapped))
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
