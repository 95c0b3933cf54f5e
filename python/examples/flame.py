"""The flame of flame.c, in NumPy.

  python flame.py h2o2.yaml [STEPS [DEVICE]] > profile.csv
"""

import argparse
import csv
import sys

import numpy as np
from numpy.typing import NDArray

import exp4

CELLS, DX, DT, DIFFUSIVITY = 64, 5e-5, 1e-6, 2e-4


def diffuse(values: NDArray[np.float64]) -> None:
    """An explicit step along the first axis, between closed ends."""
    flow = DIFFUSIVITY * DT / DX**2 * (values[:-1] - values[1:])
    values[:-1] -= flow
    values[1:] += flow


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("mechanism")
    parser.add_argument("steps", nargs="?", type=int, default=200)
    parser.add_argument("device", nargs="?", default="auto")
    given = parser.parse_args()

    with exp4.Solver(given.mechanism, device=given.device, rtol=1e-8) as solver:
        T = np.where(np.arange(CELLS) < CELLS // 4, 1500.0, 300.0)
        P = np.full(CELLS, 101325.0)
        Y = np.zeros((CELLS, len(solver.species)))
        for name, fraction in {"H2": 0.028, "O2": 0.226, "N2": 0.746}.items():
            Y[:, solver.species_index(name)] = fraction
        step_sizes = np.zeros(CELLS)
        for _ in range(given.steps):
            diffuse(T)
            diffuse(Y)
            solver.advance((T, P, Y), DT, inplace=True, step_sizes=step_sizes)

    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(["T", "P", *(f"Y_{name}" for name in solver.species)])
    table.writerows(np.column_stack((T, P, Y)).tolist())


if __name__ == "__main__":
    main()
