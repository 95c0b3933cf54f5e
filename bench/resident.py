"""Times a call on states that stay on the GPU, beside its kernel alone. It needs the wheel, a GPU and PyTorch."""

import statistics
import time
from collections.abc import Callable
from ctypes import byref, c_double
from typing import Any, cast

import numpy as np
import torch  # type: ignore[import-not-found, unused-ignore]

import exp4
from common import Bench, figure, main, new_parser, print_header, print_row
from exp4._library import call
from workloads import CELL_ATOL, RTOL, Workload, standard

DT, CALLS = 1e-6, 200


def call_microseconds(reset: Callable[[], None], advance: Callable[[], object]) -> float:
    """The median. Each call starts from the same states."""
    times = []
    for _ in range(CALLS):
        reset()
        start = time.perf_counter()
        advance()
        times.append(time.perf_counter() - start)
    return 1e6 * statistics.median(times)


def kernel_microseconds(reset: Callable[[], None], advance: Callable[[], object]) -> float:
    """The median by the GPU's own clock, of calls that take one launch each."""
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
        call_microseconds(reset, advance)
    times = [event.time_range.elapsed_us() for event in profile.events() if event.name == "integrate"]
    if len(times) != CALLS:
        raise SystemExit(f"the profiler saw {len(times)} launches in {CALLS} calls")
    return float(statistics.median(times))


def measure(solver: exp4.Solver, workload: Workload, count: int) -> list[float]:
    table = np.genfromtxt(workload.states, delimiter=",", names=True, deletechars="")
    rows = table[np.arange(count) % len(table)]
    start = rows["T"].copy(), rows["P"].copy(), np.column_stack([rows[f"Y_{name}"] for name in solver.species])
    on_host: Any = [values.copy() for values in start]
    on_device: Any = [torch.tensor(values, device="cuda") for values in start]

    def reset() -> None:
        for values, host, device in zip(start, on_host, on_device, strict=True):
            host[...] = values
            device.copy_(torch.from_numpy(values))
        torch.cuda.synchronize()

    def from_c(states: Any) -> Callable[[], None]:
        """exp4_advance itself, on a batch that is made once."""
        systems = solver._given(states, None).systems()
        return lambda: call("exp4_advance", solver._handle, byref(systems.batch), c_double(DT))

    resident = from_c(on_device)
    times = [call_microseconds(reset, way) for way in (resident, lambda: solver.advance(on_device, DT, inplace=True), from_c(on_host))]
    kernel = kernel_microseconds(reset, resident)
    return [kernel, *(each - kernel for each in times)]


def overhead(bench: Bench) -> None:
    print_header("Cells", "Method", "Kernel alone, µs", "C adds", "Python adds", "C on the host's memory adds")
    for workload in (workload for workload in standard(bench) if workload.dt == DT):
        for method in bench.methods:
            with exp4.Solver(workload.mechanism.file, device="gpu:0", method=cast(Any, method), rtol=RTOL, atol=CELL_ATOL) as solver:
                print_row(workload.title, method, *map(figure, measure(solver, workload, bench.count or 10_000)))


if __name__ == "__main__":
    main(new_parser(__doc__), overhead)
