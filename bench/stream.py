"""Times advance from one .npy file to another, against the solver alone. The scratch folder needs 1 kB for each row."""

import csv
import struct
from dataclasses import replace
from pathlib import Path

from common import Bench, figure, main, measure, new_parser, print_header, print_row
from workloads import GRI, cells


def write_array(table: Path, rows: int, array: Path) -> None:
    """Repeats the rows of a CSV table of numbers."""
    with table.open(newline="") as file:
        names, *cells = csv.reader(file)
    block = b"".join(struct.pack(f"<{len(names)}d", *map(float, row)) for row in cells)
    header = repr({"descr": [(name, "<f8") for name in names], "fortran_order": False, "shape": (rows,)})
    header += " " * (-(len(header) + 11) % 64) + "\n"
    with array.open("wb") as out:
        out.write(b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header.encode("ascii"))
        for first in range(0, rows, len(cells)):
            out.write(block[:(rows - first) * 8 * len(names)])


def stream(bench: Bench) -> None:
    workload, rows = cells(GRI, 1e-6), bench.count or 10_000_000
    array = replace(workload, states=bench.scratch / "states.npy")
    write_array(workload.states, rows, array.states)
    print_header(workload.title, "rows", "s", "rows/s", "bench, rows/s", "share of bench", "peak MB")
    for method in bench.methods:
        alone = bench.best_speed(*workload.words(method))  # this also compiles the kernel, which is not timed
        seconds, memory = measure(bench.command("advance", *array.words(method), "-o", bench.scratch / "next.npy"))
        (bench.scratch / "next.npy").unlink()
        print_row(method, f"{rows:,}", *map(figure, (seconds, rows / seconds, alone)), f"{rows / seconds / alone:.0%}", figure(memory))


if __name__ == "__main__":
    main(new_parser(__doc__), stream)
