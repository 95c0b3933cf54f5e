# SPDX-License-Identifier: GPL-3.0-or-later
"""Times whole steps of reactingFoam on one core, with the stock solver and with the plug-in, and gives the error of each."""

import argparse
import os
import resource
import statistics
import tempfile
from pathlib import Path

from cases import CONTROL, MAJOR_SPECIES, Case, burning_flame, difference

STEPS = 20


def cpu_seconds(case: Case) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    case.run("reactingFoam", FOAM_SETNAN="false")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def seconds_per_step(case: Case, dt: float) -> float:
    """Nothing is written, and a run of no steps gives the time of starting up."""
    times = [cpu_seconds(case.steps(count, dt).add(CONTROL, "writeInterval 1000000;")) for count in (0, STEPS)]
    return (times[1] - times[0]) / STEPS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    rows = ["", "method rodas5p;", "relTol 1e-6; absTol 1e-12;"]
    parser.add_argument("coeffs", nargs="*", default=rows, help="entries of exp4Coeffs, for a row each")
    parser.add_argument("--dt", type=float, default=1e-5)
    parser.add_argument("--repeats", type=int, default=7)
    arguments = parser.parse_args()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        flame = burning_flame(folder / "flame")
        reference = flame.copy(folder / "reference").with_stock(1e-6)
        reference.steps(STEPS, arguments.dt).run("reactingFoam")

        cases = {"stock, as shipped": flame.copy(folder / "stock").with_stock()}
        for i, coeffs in enumerate(arguments.coeffs):
            cases[f"plug-in, {coeffs or 'defaults'}"] = flame.copy(folder / f"exp4-{i}").with_exp4(coeffs)
        # The rows take turns, so that a change in the machine's load falls on all of them.
        rounds = [[seconds_per_step(case, arguments.dt) for case in cases.values()] for _ in range(arguments.repeats)]
        medians = [statistics.median(times) for times in zip(*rounds, strict=True)]

        print("| Solver | CPU time of a step | Speed-up | Error in T | Error in Y |\n|---|---|---|---|---|")
        for (label, case), seconds in zip(cases.items(), medians, strict=True):
            case.steps(STEPS, arguments.dt).run("reactingFoam")
            errors = f"{difference(case, reference, 'T'):.2g} K | {difference(case, reference, *MAJOR_SPECIES):.1e}"
            print(f"| {label} | {1e3 * seconds:.1f} ms | {medians[0] / seconds:.1f} | {errors} |")


if __name__ == "__main__":
    main()
