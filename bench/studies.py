"""Times sensitivity and uncertainty, measures the noise of finite differences, and prints the tables of docs/sensitivity.md."""

import re

from common import Bench, Row, Word, figure, main, measure, new_parser, print_header, print_row, rows_of, run
from workloads import DODECANE, GRI, H2O2, IGNITION, WORKLOADS

METHANE: list[Word] = ["--phi", 1, "--fuel", "CH4"]
TEN_ATM = 1013250
DEFINITIONS = ("max-slope:T", "max-slope:OH", "peak:OH", "half-peak:OH", "extrapolated:OH", "rise:400")

# A title, the mechanism, the mixture by moles, T, P, the definitions, and the rtol of the reference.
NOISE_CASES = (
    ("H2 in air, at the crossover", H2O2, "H2:2,O2:1,N2:3.76", 960, "1atm", DEFINITIONS, 1e-12),
    ("H2 in air", H2O2, "H2:2,O2:1,N2:3.76", 1500, "1atm", DEFINITIONS, 1e-12),
    ("H2 in 99.85% Ar", H2O2, "H2:0.1,O2:0.05,AR:99.85", 1300, "1atm", DEFINITIONS[:-1], 1e-12),
    ("CH4 in air", GRI, "CH4:1,O2:2,N2:7.52", 1400, "10atm", DEFINITIONS[:1], 1e-8),
    ("CH4 in 98% Ar", GRI, "CH4:0.667,O2:1.333,AR:98", 1900, "1atm", DEFINITIONS[:1], 1e-9),
    ("n-Dodecane in air, two stages", DODECANE, "c12h26:1,O2:18.5,N2:69.56", 750, "20atm", DEFINITIONS[:1], 1e-7),
)


def worst_difference(got: list[Row], reference: list[Row]) -> float:
    return max(abs(float(a["sensitivity"]) - float(b["sensitivity"])) for a, b in zip(got, reference, strict=True))


def timings(bench: Bench) -> None:
    """Each command runs first with an empty kernel cache, and then with what that left."""
    samples, out = bench.count or 100_000, bench.scratch / "out.csv"
    reference = rows_of((WORKLOADS / "gri30-sensitivity.csv").read_text())
    grid: list[Word] = ["sensitivity", GRI.file, "-T", "1000:1900:100", "-P", "1atm,10atm", *METHANE]
    point: list[Word] = [GRI.file, "-T", 1400, "-P", TEN_ATM, *METHANE]
    cases: list[tuple[str, list[Word], bool]] = [
        ("325 sensitivities at 20 conditions, `rise:400`", [*grid, *IGNITION], True),
        ("the same, `max-slope:T`", grid, False),
        (f"{samples:,} samples at one condition", ["uncertainty", *point, "--samples", samples], False),
    ]
    print_header("GRI, from start to exit", "method", "s", "with the first compile, s", "peak MB", "worst error")
    for number, (title, words, has_reference) in enumerate(cases):
        for method in bench.methods if bench.only in title else []:
            command, cache = bench.command(*words, "--method", method, "-o", out), bench.scratch / f"{number}-{method}"
            first, _ = measure(command, cache)
            seconds, memory = measure(command, cache)
            rows = [row for row in rows_of(out.read_text()) if (float(row["T"]), float(row["P"])) == (1400, TEN_ATM)]
            error = f"{worst_difference(rows, reference):.0e}" if has_reference else ""
            print_row(title, method, figure(seconds), figure(first), figure(memory), error)


def noise(bench: Bench) -> None:
    """The reference is Rodas4 at tighter tolerances. A cell has the worst of the definitions."""
    print_header("condition", "definitions", "largest value", "noise, as estimated", "error against the reference", "sum + 1")
    for title, mechanism, mixture, temperature, pressure, definitions, rtol in NOISE_CASES:
        if bench.only not in title:
            continue
        figures = []
        for definition in definitions:
            words: list[Word] = [*mechanism.words(), "-X", mixture, "-T", temperature, "-P", pressure, "--ignition", definition]
            words += ["--step", 0.01]
            done = run(*bench.command("sensitivity", *words, "--method", bench.methods[0]))
            rows = rows_of(done.stdout)
            tight = bench.table("sensitivity", *words, "--method", "rodas4", "--rtol", rtol, "--atol", rtol / 1e6, "--max-steps", 1e6)
            values = [float(row["sensitivity"]) for row in rows]
            figures.append((max(map(abs, values)), float(re.findall(r"about (\S+) at most", done.stderr)[0]),
                            worst_difference(rows, tight), abs(sum(values) + 1)))
        largest, *errors = map(max, zip(*figures, strict=True))
        print_row(f"{title}, {temperature} K, {pressure}", str(len(definitions)), figure(largest), *(f"{error:.0e}" for error in errors))


if __name__ == "__main__":
    main(new_parser(__doc__), timings, noise)
