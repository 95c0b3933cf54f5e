"""Times the installed Python package against `exp4 bench`, and prints a table of their speeds.

  python3 bench/python.py ./exp4 DATA [--device gpu] [--count 100000]

DATA holds the folder workloads. Each figure is the best of some runs.
"""

import argparse
import json
import time
from pathlib import Path

import numpy as np

import exp4
from common import ATOL, RTOL, figure, output, print_header, table_row

DT = 1e-6


def python_seconds(solver: exp4.Solver, table: np.ndarray, count: int, inplace: bool) -> float:
    rows = np.arange(count) % len(table)
    columns = np.column_stack([table[f"Y_{name}"] for name in solver.species])
    states = table["T"][rows], table["P"][rows], columns[rows]
    solver.advance(states, 1e-15)  # as bench does: compiles the kernel and takes the device's memory
    start = time.perf_counter()
    solver.advance(states, DT, inplace=inplace)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("--device", default="auto")
    parser.add_argument("--count", type=int, default=100_000)
    parser.add_argument("--runs", type=int, default=3)
    given = parser.parse_args()

    print_header("Cells", "Device", "`bench`, cells/s", "Python, in place", "of `bench`", "Python, new arrays", "of `bench`")
    for name in "h2o2", "gri30":
        mechanism, states = (given.data / "workloads" / file for file in (f"{name}.yaml", f"{name}-states.csv"))
        command = [given.binary.absolute(), "bench", mechanism, "--states", states, "--dt", DT, "--rtol", RTOL, "--atol", ATOL,
                   "--count", given.count, "--device", given.device]
        bench = min(json.loads(output(*command))["seconds"] for _ in range(given.runs))
        table = np.genfromtxt(states, delimiter=",", names=True, deletechars="")
        with exp4.Solver(mechanism, device=given.device, rtol=RTOL, atol=ATOL) as solver:
            row = [name, solver.device, figure(given.count / bench)]
            for inplace in True, False:
                seconds = min(python_seconds(solver, table, given.count, inplace) for _ in range(given.runs))
                row += [figure(given.count / seconds), f"{bench / seconds:.0%}"]
        print(table_row(*row), flush=True)


if __name__ == "__main__":
    main()
