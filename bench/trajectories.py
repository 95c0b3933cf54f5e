"""Times trajectories of 100 samples against an advance over the same time, and the command for N and 10 N systems."""

import statistics

from common import Bench, Word, figure, main, measure, new_parser, print_header, print_row, rows_of
from stream import write_array
from workloads import TITLES, Workload, cells, standard

SAMPLES = 100


def duration(workload: Workload) -> float:
    """Ignitions are followed for twice their median delay."""
    return workload.dt or 2 * statistics.median(float(row["pressure_rise400"]) for row in rows_of(workload.reference.read_text()))


def ratios(bench: Bench) -> None:
    """Both are in memory, by `exp4 bench`."""
    print_header("workload", "method", "advance, systems/s", f"{SAMPLES} samples, systems/s", "ratio of the times")
    for workload in standard(bench):
        for method in bench.methods:
            words: list[Word] = [*workload.mechanism.words(), "--states", workload.states, "--dt", duration(workload),
                                 "--method", method, "--atol", workload.atol]
            # Taking turns gives both the same share of whatever else slows the machine.
            turns = [(bench.speed(*words), bench.speed(*words, "--samples", SAMPLES)) for _ in range(bench.rounds)]
            advancing, sampling = map(max, zip(*turns, strict=True))
            print_row(workload.title, method, figure(advancing), figure(sampling), f"{advancing / sampling:.2f}")


def scaling(bench: Bench) -> None:
    """From one .npy file to another. The scratch folder needs 45 kB for each system of GRI."""
    fewest, dt = bench.count or (5000 if bench.device == "cpu" else 50_000), 1e-4
    states, paths = bench.scratch / "states.npy", bench.scratch / "paths.npy"
    print_header("workload", "method", "systems", "s", "systems/s", "peak MB")
    for workload in (cells(mechanism, dt) for mechanism in TITLES):
        for method in bench.methods if bench.only in workload.title else []:
            command = bench.command("run", *workload.mechanism.words(), "--states", states, "--at", f"{dt / SAMPLES}:{dt}:{dt / SAMPLES}",
                                    "--method", method, "--atol", workload.atol, "-o", paths)
            write_array(workload.states, 2, states)
            measure(command)  # compiles the kernel, which is not timed
            for systems in fewest, 10 * fewest:
                write_array(workload.states, systems, states)
                seconds, memory = measure(command)
                paths.unlink()
                print_row(workload.title, method, f"{systems:,}", *map(figure, (seconds, systems / seconds, memory)))


if __name__ == "__main__":
    main(new_parser(__doc__), ratios, scaling)
