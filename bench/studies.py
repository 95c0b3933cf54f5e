"""Times sensitivity and uncertainty, or measures the noise of sensitivity, and prints a table of docs/sensitivity.md.

  python3 bench/studies.py ./exp4 DATA [--device gpu] [--noise]

DATA holds the folder workloads. It needs only Python's library.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from common import METHODS, Row, Word, figure, print_header, rows_of, table_row
from speed import IGNITION, Bench, measure

TESTDATA = Path(__file__).resolve().parent.parent / "testdata"
METHANE: list[Word] = ["--phi", 1, "--fuel", "CH4"]
TEN_ATM = 1013250
SUMMITS = ("max-slope:T", "max-slope:OH", "peak:OH", "half-peak:OH", "extrapolated:OH", "rise:400")

# A title, the mechanism, the mixture by moles, T, P, the definitions, and the rtol of the reference.
NOISE_CASES = (
    ("H2 in air, at the crossover", "h2o2.yaml", "H2:2,O2:1,N2:3.76", 960, "1atm", SUMMITS, 1e-12),
    ("H2 in air", "h2o2.yaml", "H2:2,O2:1,N2:3.76", 1500, "1atm", SUMMITS, 1e-12),
    ("H2 in 99.85% Ar", "h2o2.yaml", "H2:0.1,O2:0.05,AR:99.85", 1300, "1atm", SUMMITS[:-1], 1e-12),
    ("CH4 in air", "gri30.yaml", "CH4:1,O2:2,N2:7.52", 1400, "10atm", SUMMITS[:1], 1e-8),
    ("CH4 in 98% Ar", "gri30.yaml", "CH4:0.667,O2:1.333,AR:98", 1900, "1atm", SUMMITS[:1], 1e-9),
    ("n-Dodecane in air, two stages", "ndodecane-reitz.yaml", "c12h26:1,O2:18.5,N2:69.56", 750, "20atm", SUMMITS[:1], 1e-7),
)


def worst_difference(got: list[Row], reference: list[Row]) -> float:
    return max(abs(float(a["sensitivity"]) - float(b["sensitivity"])) for a, b in zip(got, reference, strict=True))


def timings(bench: Bench) -> None:
    """Each command runs first with an empty kernel cache, and then with what that left."""
    gri, out = bench.workload("gri30")[0], bench.scratch / "out.csv"
    reference = rows_of((bench.data / "workloads" / "gri30-sensitivity.csv").read_text())
    grid: list[Word] = ["sensitivity", gri, "-T", "1000:1900:100", "-P", "1atm,10atm", *METHANE]
    cases: list[tuple[str, list[Word], bool]] = [
        ("325 sensitivities at 20 conditions, `rise:400`", [*grid, *IGNITION], True),
        ("the same, `max-slope:T`", grid, False),
        ("100,000 samples at one condition", ["uncertainty", gri, "-T", 1400, "-P", TEN_ATM, *METHANE, "--samples", 100_000], False),
    ]
    print_header("GRI, from start to exit", "method", "s", "with the first compile, s", "peak MB", "worst error")
    for number, (title, (name, *words), has_reference) in enumerate(cases):
        for method in METHODS:
            command, cache = bench.command(str(name), *words, "--method", method, "-o", out), bench.scratch / f"{number}-{method}"
            first, _ = measure(command, cache)
            seconds, memory = measure(command, cache)
            rows = [row for row in rows_of(out.read_text()) if (float(row["T"]), float(row["P"])) == (1400, TEN_ATM)]
            error = f"{worst_difference(rows, reference):.0e}" if has_reference else ""
            print(table_row(title, method, figure(seconds), figure(first), figure(memory), error), flush=True)


def noise(bench: Bench) -> None:
    """The reference is the other method at tighter tolerances. A cell has the worst of the definitions."""
    print_header("condition", "definitions", "largest value", "noise, as estimated", "error against the reference", "sum + 1")
    for title, mechanism, mixture, temperature, pressure, definitions, rtol in NOISE_CASES:
        phase = ["--phase", "nDodecane_IG"] if "dodecane" in mechanism else []
        figures = []
        for definition in definitions:
            words: list[Word] = [TESTDATA / mechanism, *phase, "-X", mixture, "-T", temperature, "-P", pressure, "--ignition", definition]
            done = subprocess.run(list(map(str, bench.command("sensitivity", *words))), check=True, capture_output=True, text=True)
            rows = rows_of(done.stdout)
            tight = bench.run("sensitivity", *words, "--method", "rodas4", "--rtol", rtol, "--atol", rtol / 1e6, "--max-steps", 1e6)
            values = [float(row["sensitivity"]) for row in rows]
            figures.append((max(map(abs, values)), float(re.findall(r"about (\S+) at most", done.stderr)[0]),
                            worst_difference(rows, rows_of(tight)), abs(sum(values) + 1)))
        largest, *errors = map(max, zip(*figures, strict=True))
        print(table_row(f"{title}, {temperature} K, {pressure}", str(len(definitions)), figure(largest),
                        *(f"{error:.0e}" for error in errors)), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("exp4", type=Path, help="the binary")
    parser.add_argument("data", type=Path)
    parser.add_argument("--device", default="gpu")
    parser.add_argument("--noise", action="store_true", help="measure the noise instead of the time")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        (noise if options.noise else timings)(Bench(options.exp4.resolve(), options.data, options.device, Path(scratch)))


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as failure:
        sys.exit(f"{failure.cmd[0]} failed: {failure.stderr}")
