"""What the benchmark scripts share: running a command, errors against a reference, and tables."""

import csv
import io
import math
import statistics
import subprocess
from pathlib import Path

METHODS = ("exp4", "rodas4")
RTOL, ATOL = 1e-6, 1e-10
Row = dict[str, str]
Word = str | Path | float


def output(*command: Word) -> str:
    return subprocess.run([str(word) for word in command], check=True, capture_output=True, text=True).stdout


def rows_of(text: str) -> list[Row]:
    return list(csv.DictReader(io.StringIO(text)))


def cell_error(got: list[Row], reference: Path) -> str:
    """The median and the 99th percentile of the RMS error, in tolerances."""
    errors = sorted(
        math.sqrt(statistics.fmean(((float(row[k]) - float(v)) / (ATOL + RTOL * abs(float(v)))) ** 2
                                   for k, v in ref.items() if k != "P"))
        for row, ref in zip(got, rows_of(reference.read_text()), strict=True)
    )
    return f"{errors[len(errors) // 2]:.2g} / {errors[len(errors) * 99 // 100]:.2g}"


def delay_error(got: list[Row], reference: Path) -> str:
    """The worst relative error of the delays to a rise of 400 K."""
    pairs = zip(got, rows_of(reference.read_text()), strict=True)
    return f"{max(abs(float(row['ignition_delay']) / float(ref['pressure_rise400']) - 1) for row, ref in pairs):.0e}"


def figure(value: float) -> str:
    """Three digits, without an exponent."""
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:g}"


def table_row(*cells: str) -> str:
    return "| " + " | ".join(cells) + " |"


def print_header(*titles: str) -> None:
    print(table_row(*titles), "|---" * len(titles) + "|", sep="\n")
