"""Times exp4 and Cantera 3.2 in turns on one core, and exp4 over threads, and prints the tables of docs/cpu.md.

EXP4_SIMD chooses the instruction set. The table scaling needs no Cantera.
"""

import heapq
import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from subprocess import CalledProcessError

from common import Bench, Row, Word, figure, main, measure, new_parser, print_header, print_row, run
from turns import YARDSTICK, as_yaml, best_speeds, cantera_job, cantera_speed, sample, size
from workloads import GRI, IGNITION, IGNITION_ATOL, RTOL, SIZES, Workload, ignitions, matching_rtol, published, standard

LANES = 8
TIGHT = (1e-9, 1e-15), (1e-8, 1e-20)  # rtol and atol

# Cantera takes this many rows of a workload, evenly spread, and exp4 the same ones.
SAMPLES = {"H2/O2 cells, dt 1e-06": 1024, "H2/O2 cells, dt 1e-04": 256, "GRI cells, dt 1e-06": 256, "GRI cells, dt 1e-04": 64,
           "H2/O2 ignitions": 128, "GRI ignitions": 32}


def one_ignition(bench: Bench, method: str) -> list[Word]:
    return bench.command("run", GRI.file, "-T", 1400, "-P", "10atm", "--phi", 1, "--fuel", "CH4", "--time", 1e-3,
                         "--rtol", RTOL, "--atol", IGNITION_ATOL, "--method", method)


def instruction_set(bench: Bench) -> str:
    """Names the set in use, which is the first that exp4 accepts."""
    if os.environ.get("EXP4_SIMD"):
        return os.environ["EXP4_SIMD"]
    for name in "avx512", "avx2":
        with suppress(CalledProcessError):
            run("env", f"EXP4_SIMD={name}", *one_ignition(bench, bench.methods[0]))
            return name
    return "go"


def useful_lanes(results: list[Row]) -> float:
    """Replays one thread's queue: each system takes the lane that comes free first."""
    ends = [0] * LANES
    for row in results:
        heapq.heapreplace(ends, ends[0] + int(row["steps"]) + int(row["rejected"]))
    return sum(ends) / (LANES * max(ends))


def print_speed_header(bench: Bench, detail: str, *last: str) -> None:
    print_header(f"systems/s, {instruction_set(bench)}", "Cantera",
                 *(title for method in bench.methods for title in (method, "ratio", detail)), *last)


def speed_columns(speeds: list[float], details: list[str]) -> list[str]:
    """Cantera's speed, which is the first, and then each method's speed, ratio and detail."""
    cantera, *ours = speeds
    columns = [figure(cantera)]
    for speed, detail in zip(ours, details, strict=True):
        columns += [figure(speed), f"{speed / cantera:.1f}×", detail]
    return columns


def compare(bench: Bench, checked: Workload, timed: Workload, rows: int, rounds: int) -> None:
    """Prints the speeds on so many rows of one workload, and the errors on another, which has a reference."""
    part = sample(timed, rows, bench.scratch)
    count = size(timed) * (2 if size(timed) > 8 * LANES else 1)
    speeds = best_speeds(bench, cantera_job(part), [part.words(method) for method in bench.methods], count, rounds)
    results = [bench.table(checked.command, *checked.words(method)) for method in bench.methods]
    whole = results[0] if timed == checked else bench.table(timed.command, *timed.words(bench.methods[0]))
    print_row(timed.title, *speed_columns(speeds, [checked.error(result) for result in results]), f"{useful_lanes(whole):.1%}")


def comparison(bench: Bench) -> None:
    """Heptane is timed once, stoichiometric in air, at 6 temperatures and 4 pressures."""
    print_speed_header(bench, "error", "useful lanes")
    for workload in standard(bench):
        compare(bench, workload, workload, SAMPLES[workload.title], bench.rounds)
    for heptane in published(bench, "llnl-nheptane31"):
        grid = [f"{T},{atm * 101325},1,11,41.36\n" for T in (750, 850, 950, 1100, 1300, 1500) for atm in (5, 10, 20, 40)]
        timed = replace(heptane, mechanism=as_yaml(heptane.mechanism, bench.scratch), states=bench.scratch / "heptane.csv")
        timed.states.write_text("T,P,X_NC7H16,X_O2,X_N2\n" + "".join(grid))
        compare(bench, heptane, timed, len(grid), rounds=1)


def matched(bench: Bench) -> None:
    """Cantera keeps RTOL, and each method takes the rtol at which it is as accurate."""
    print_speed_header(bench, "rtol")
    for workload in (workload for workload in standard(bench) if workload.dt):
        rtols = {method: matching_rtol(bench, workload, method) for method in bench.methods}
        part = sample(workload, SAMPLES[workload.title], bench.scratch)
        jobs = [part.words(method, rtol) for method, rtol in rtols.items()]
        speeds = best_speeds(bench, cantera_job(part), jobs, 32 * size(part), bench.rounds)
        print_row(workload.title, *speed_columns(speeds, [f"{rtol:.1e}" for rtol in rtols.values()]))


def ignition_job(workload: Workload, method: str, rtol: float, atol: float) -> list[Word]:
    """Like Workload.words, but atol does not follow rtol."""
    return [*workload.mechanism.words(), "--states", workload.states, *IGNITION, "--method", method, "--rtol", rtol, "--atol", atol]


def compare_tight(bench: Bench, workload: Workload, rows: int, count: int, rounds: int) -> None:
    """Prints the speeds on so many rows of a workload, and the errors on all of them, at each pair of tolerances."""
    part = sample(replace(workload, mechanism=as_yaml(workload.mechanism, bench.scratch)), rows, bench.scratch)
    for rtol, atol in TIGHT:
        title = f"{workload.title}, rtol {rtol:.0e}, atol {atol:.0e}"
        if bench.only not in title:
            continue
        jobs = [ignition_job(part, method, rtol, atol) for method in bench.methods]
        speeds = best_speeds(bench, cantera_job(part, rtol, atol), jobs, count, rounds)
        errors = [workload.error(bench.table("sweep", *ignition_job(workload, method, rtol, atol))) for method in bench.methods]
        print_row(title, *speed_columns(speeds, errors))


def tight(bench: Bench) -> None:
    """Heptane is timed once, on its own few conditions, which exp4 repeats to fill its lanes."""
    print_speed_header(bench, "error")
    compare_tight(bench, ignitions(GRI, "GRI ignitions"), 2 * LANES, 16 * LANES, bench.rounds)
    for heptane in published(bench, "llnl-nheptane31"):
        compare_tight(bench, heptane, size(heptane), 2 * LANES, rounds=1)


def single(bench: Bench) -> None:
    print_header("ms", "Cantera, load and integrate", "Cantera, start to exit", *(f"{m}, start to exit" for m in bench.methods))
    turns = []
    for _ in range(bench.rounds):
        start = time.perf_counter()
        inside = float(run(*YARDSTICK, GRI.file, "--dt", 1e-3, "--rtol", RTOL, "--atol", IGNITION_ATOL).stdout)
        turns.append([inside, time.perf_counter() - start, *(measure(one_ignition(bench, method))[0] for method in bench.methods)])
    print_row("One GRI ignition", *(f"{1e3 * min(seconds):.0f}" for seconds in zip(*turns, strict=True)))


def sizes(bench: Bench) -> None:
    print_header("mechanism", "Cantera, ignitions/s")
    for workload in published(bench, *SIZES):
        converted = replace(workload, mechanism=as_yaml(workload.mechanism, bench.scratch))
        print_row(workload.title, figure(max(cantera_speed(cantera_job(converted)) for _ in range(bench.rounds))))


def speed_of_processes(bench: Bench, words: list[Word], count: int, processes: int) -> float:
    """Processes of one thread share nothing, so their speed is what the machine allows."""
    with ThreadPoolExecutor(processes) as pool:
        return sum(pool.map(lambda _: bench.speed(*words, "--threads", 1, count=count), range(processes)))


def scaling(bench: Bench) -> None:
    cores = sorted({bench.threads, *(2**i for i in range(1, bench.threads.bit_length()))})
    print_header(f"share of linear, {instruction_set(bench)}: threads (processes)", "1 thread, systems/s", *map(str, cores))
    for workload in standard(bench):
        words = workload.words(bench.methods[0])
        count = bench.count or round(bench.speed(*words, "--threads", 1, count=512))  # about a second's worth
        alone, threads, processes = 0.0, dict.fromkeys(cores, 0.0), dict.fromkeys(cores, 0.0)
        for _ in range(bench.rounds):
            alone = max(alone, bench.speed(*words, "--threads", 1, count=count))
            for n in cores:
                threads[n] = max(threads[n], bench.speed(*words, "--threads", n, count=n * count))
                processes[n] = max(processes[n], speed_of_processes(bench, words, count, n))
        print_row(workload.title, figure(alone), *(f"{threads[n] / (n * alone):.2f} ({processes[n] / (n * alone):.2f})" for n in cores))


if __name__ == "__main__":
    parser = new_parser(__doc__, device="cpu")
    parser.add_argument("--threads", type=int, default=os.cpu_count(), help="the most that scaling uses (default: one per core)")
    main(parser, comparison, matched, tight, single, sizes, scaling)
