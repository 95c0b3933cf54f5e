"""What the benchmark scripts share: their command line, running exp4, and printing tables."""

import argparse
import csv
import io
import json
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

METHODS = ["exp4", "rodas4", "rodas5p"]
Row = dict[str, str]
Word = str | Path | float


class Bench(argparse.Namespace):
    """The options of a run, which new_parser describes, and exp4 as they set it up."""

    binary: Path
    device: str
    methods: list[str]
    only: str
    count: int | None
    rounds: int
    mechanisms: Path | None
    scratch: Path
    flags: list[str]

    def command(self, *words: Word) -> list[Word]:
        return [self.binary, *words, "--device", self.device, *self.flags]

    def table(self, *words: Word) -> list[Row]:
        return rows_of(run(*self.command(*words)).stdout)

    def speed(self, *words: Word, count: int | None = None) -> float:
        """Systems per second, by one `exp4 bench`. Without a count, that chooses one which fills the device."""
        count = count or self.count
        result = json.loads(run(*self.command("bench", *words, *([f"--count={count}"] if count else []))).stdout)
        if result["failed"]:
            sys.exit(f"{result['failed']} systems failed in {words}")
        return float(result["systems"] / result["seconds"])

    def best_speed(self, *words: Word, count: int | None = None) -> float:
        return max(self.speed(*words, count=count) for _ in range(self.rounds))


def run(*command: Word) -> subprocess.CompletedProcess[str]:
    return subprocess.run([str(word) for word in command], check=True, capture_output=True, text=True)


def measure(command: list[Word], cache: Path | None = None) -> tuple[float, float]:
    """Gives a command's seconds from start to exit, and its peak memory in MB. A cache replaces exp4's and NVRTC's own."""
    settings = [f"EXP4_CACHE={cache}", "CUDA_CACHE_DISABLE=1"] if cache else []
    seconds, memory = run("env", *settings, sys.executable, Path(__file__).with_name("measure.py"), *command).stdout.split()
    return float(seconds), float(memory)


def rows_of(text: str) -> list[Row]:
    return list(csv.DictReader(io.StringIO(text)))


def figure(value: float) -> str:
    """Three digits, without an exponent."""
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:g}"


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_header(*titles: str) -> None:
    print_row(*titles)
    print("|---" * len(titles) + "|")


def new_parser(description: str | None, device: str = "gpu") -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, epilog="Flags after -- go to exp4.")
    parser.add_argument("binary", type=lambda path: Path(path).resolve(), metavar="EXP4", help="the path of the command")
    parser.add_argument("--device", default=device, help=f"default: {device}")
    parser.add_argument("--method", dest="methods", action="append", help=f"may be repeated (default: {', '.join(METHODS)})")
    parser.add_argument("--only", default="", metavar="TEXT", help="keep the rows with this in their title")
    parser.add_argument("--count", type=int, help="systems in a batch (default: the table's own)")
    parser.add_argument("--rounds", type=int, default=1, help="turns at each speed, of which the fastest counts")
    parser.add_argument("--mechanisms", type=Path, metavar="FOLDER", help="published mechanisms, as docs/performance.md describes")
    parser.add_argument("--scratch", type=Path, metavar="FOLDER", help="where temporary files go")
    return parser


def main(parser: argparse.ArgumentParser, *tables: Callable[[Bench], None]) -> None:
    """Prints the tables that the command line names, or all of them."""
    by_name = {table.__name__: table for table in tables}
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=f"any of {', '.join(by_name)} (default: all)")
    end = [*sys.argv, "--"].index("--")
    bench = parser.parse_intermixed_args(sys.argv[1:end], Bench(flags=sys.argv[end + 1:]))
    if unknown := set(bench.tables) - set(by_name):
        parser.error(f"there is no table {unknown.pop()}")
    for path in bench.binary, bench.mechanisms, bench.scratch:
        if path and not path.exists():
            parser.error(f"{path} does not exist")
    bench.methods = bench.methods or METHODS
    with tempfile.TemporaryDirectory(dir=bench.scratch) as scratch:
        bench.scratch = Path(scratch)
        try:
            for name in bench.tables or by_name:
                by_name[name](bench)
                print()
        except subprocess.CalledProcessError as failure:
            sys.exit(f"{shlex.join(failure.cmd)} failed:\n{failure.stderr}")
