"""Times advance from one .npy file to another, against the solver alone.

  python3 bench/stream.py ./exp4 DATA FOLDER [--rows 10000000] [--device gpu] [--method exp4]

DATA holds the folder workloads. FOLDER needs 1 kB for each row, until the end. It needs only Python's library.
"""

import argparse
import csv
import json
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

from common import ATOL, METHODS, RTOL, Word, figure, output, print_header, table_row
from speed import measure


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("exp4", type=Path, help="the binary")
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--device", default="gpu")
    parser.add_argument("--method", choices=METHODS, default=METHODS[0])
    options = parser.parse_args()
    binary, workloads = options.exp4.resolve(), options.data / "workloads"
    job: list[Word] = [workloads / "gri30.yaml", "--dt", 1e-6, "--rtol", RTOL, "--atol", ATOL,
                       "--device", options.device, "--method", options.method]
    # This also compiles the kernel, which is not timed.
    alone = json.loads(output(binary, "bench", *job, "--states", workloads / "gri30-states.csv"))
    with tempfile.TemporaryDirectory(dir=options.folder) as scratch:
        states = Path(scratch) / "states.npy"
        write_array(workloads / "gri30-states.csv", options.rows, states)
        seconds, memory = measure([binary, "advance", *job, "--states", states, "-o", states.with_name("next.npy")])
    speed, best = options.rows / seconds, alone["systems"] / alone["seconds"]
    print_header(f"GRI cells on {alone['device']}", "rows", "s", "rows/s", "bench, rows/s", "share of bench", "peak MB")
    print(table_row(options.method, f"{options.rows:,}", *map(figure, (seconds, speed, best)), f"{speed / best:.0%}", figure(memory)))


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as failure:
        sys.exit(f"{failure.cmd[0]} failed: {failure.stderr}")
