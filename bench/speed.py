"""Times exp4 on one device, and prints the tables of docs/performance.md.

  python3 bench/speed.py ./exp4 DATA [TABLE...] [--device gpu]

DATA holds the folders workloads and mechanisms. It needs only Python's library.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from common import ATOL, METHODS, RTOL, Word, cell_error, delay_error, figure, output, print_header, rows_of, table_row

SIZES = ("drm19", "gri30", "lu-nheptane-sk88", "usc-mech2", "nh3-glarborg2018", "creck-tprf-2003", "llnl-nheptane31",
         "nhexane-nuig2015")
IGNITION: list[Word] = ["--ignition", "rise:400"]


def cells(dt: str, rtol: float = RTOL) -> list[Word]:
    return ["--dt", dt, "--rtol", rtol, "--atol", ATOL * rtol / RTOL]


@dataclass
class Bench:
    binary: Path
    data: Path
    device: str
    scratch: Path

    def command(self, name: str, *words: Word) -> list[Word]:
        return [self.binary, name, *words, "--device", self.device]

    def run(self, name: str, *words: Word) -> str:
        return output(*self.command(name, *words))

    def speed(self, *words: Word) -> float:
        result = json.loads(self.run("bench", *words))
        if result["failed"]:
            sys.exit(f"{result['failed']} systems failed in {words}")
        return float(result["systems"] / result["seconds"])

    def workload(self, name: str, table: str = "states") -> list[Word]:
        return [self.data / "workloads" / f"{name}.yaml", "--states", self.data / "workloads" / f"{name}-{table}.csv"]

    def published(self, name: str) -> list[Word]:
        folder = self.data / "mechanisms" / name
        return [next(folder.glob("mech.*")), *(word for path in folder.glob("therm.dat") for word in ("--thermo", path))]

    def side_by_side(self, jobs: list[list[Word]]) -> list[str]:
        """Runs untimed commands at once, which compiles their kernels on all cores."""
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return list(pool.map(lambda job: self.run(str(job[0]), *job[1:]), jobs))


def measure(command: list[Word], cache: Path | None = None) -> tuple[float, float]:
    """Gives a command's seconds from start to exit, and its peak memory in MB. A cache replaces exp4's and NVRTC's own."""
    start = time.perf_counter()
    with subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                          env={**os.environ, "EXP4_CACHE": str(cache), "CUDA_CACHE_DISABLE": "1"} if cache else None) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {command}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def workloads(bench: Bench) -> None:
    folder = bench.data / "workloads"
    cases: list[tuple[str, str, list[Word], Path]] = [
        (f"{title} cells, dt {dt}", "advance", [*bench.workload(name), *cells(dt)], folder / f"{name}-ref-{dt}.csv")
        for title, name in (("H2/O2", "h2o2"), ("GRI", "gri30")) for dt in ("1e-06", "1e-04")
    ]
    cases += [(f"{title} ignitions", "sweep", [*bench.workload(name, "conditions"), *IGNITION], folder / f"{name}-delays.csv")
              for title, name in (("H2/O2", "h2o2"), ("GRI", "gri30"))]
    tables = iter(bench.side_by_side([[name, *words, "--method", m] for _, name, words, _ in cases for m in METHODS]))
    print_header("systems/s", *(title for method in METHODS for title in (method, "error")))
    for title, name, words, reference in cases:
        error = cell_error if name == "advance" else delay_error
        print(table_row(title, *(cell for method in METHODS for cell in (
            figure(bench.speed(*words, "--method", method)), error(rows_of(next(tables)), reference)))), flush=True)


def tolerances(bench: Bench) -> None:
    reference = bench.data / "workloads" / "gri30-ref-1e-04.csv"
    print_header("GRI cells, dt 1e-04, at rtol", *(title for method in METHODS for title in (method, "error")))
    for rtol in (1e-4, 1e-5, 1e-7):
        jobs: list[list[Word]] = [[*bench.workload("gri30"), *cells("1e-04", rtol), "--method", m] for m in METHODS]
        print(table_row(f"{rtol:g}", *(cell for job in jobs for cell in (
            figure(bench.speed(*job)), cell_error(rows_of(bench.run("advance", *job)), reference)))), flush=True)


def conditions(bench: Bench, name: str) -> list[Word]:
    return [*bench.published(name), "--states", bench.data / "mechanisms" / name / "conditions.csv", *IGNITION]


def sizes(bench: Bench) -> None:
    tables = bench.side_by_side([["sweep", *conditions(bench, name)] for name in SIZES])
    print_header("mechanism", "species", "reactions", "ignitions/s", "error", "µs a step", "ns a step and reaction", "load, s")
    for name, text in zip(SIZES, tables, strict=True):
        report, rows = output(bench.binary, "check", *bench.published(name)), rows_of(text)
        species, reactions = (int(re.findall(rf"(\d+) {what}", report)[0]) for what in ("species", "reactions"))
        steps = sum(int(row["steps"]) + int(row["rejected"]) for row in rows) / len(rows)
        count = 24 if bench.device == "cpu" else max(528, 600_000 // species * (species < 128))
        speed = bench.speed(*conditions(bench, name), "--count", count, "--threads", 1)
        states = bench.data / "mechanisms" / name / "states.csv"
        load, _ = measure([bench.binary, "rates", *bench.published(name), "--states", states, "--device", "cpu"])
        print(table_row(name, str(species), str(reactions), figure(speed),
                        delay_error(rows, bench.data / "mechanisms" / name / "delays.csv"),
                        figure(1e6 / (speed * steps)), figure(1e9 / (speed * steps * reactions)), f"{load:.2f}"), flush=True)
    if bench.device == "cpu":
        print(f"\nIgniting {SIZES[-1]} takes {measure(bench.command('sweep', *conditions(bench, SIZES[-1])))[1]:.0f} MB.")


def uneven(bench: Bench) -> None:
    """One cell in a hundred is from the workload; the others are cold fuel and air."""
    print_header("1% flame cells, dt 1e-04", "cold, s", "flame, s", "mixed, s", "mixed over the sum")
    for name, fuel, count in (("h2o2", "Y_H2", 10_000_000), ("gri30", "Y_CH4", 1_000_000)):
        header, *flame = (bench.data / "workloads" / f"{name}-states.csv").read_text().splitlines()
        air = {"T": "300", "P": "101325", fuel: "0.03", "Y_O2": "0.226", "Y_N2": "0.744"}
        cold = ",".join(air.get(column, "0") for column in header.split(","))
        parts = [([cold] * 100, count - count // 100), (flame[:500], count // 100),
                 ([row for cell in flame[:500] for row in [cold] * 99 + [cell]], count)]
        seconds, states = [], bench.scratch / "uneven.csv"
        for rows, systems in parts:
            states.write_text("\n".join([header, *rows]) + "\n")
            seconds.append(systems / bench.speed(bench.workload(name)[0], "--states", states, *cells("1e-04"), "--count", systems))
        print(table_row(name, *map(figure, seconds), f"{seconds[2] / (seconds[0] + seconds[1]):.2f}"), flush=True)


def commands(bench: Bench) -> None:
    gri, million, cache = bench.workload("gri30"), bench.scratch / "million.csv", bench.scratch / "cache"
    header, *rows = Path(str(gri[-1])).read_text().splitlines(keepends=True)
    with million.open("w") as file:
        file.write(header)
        file.writelines(rows[i % len(rows)] for i in range(1_000_000))
    small = bench.command("advance", *gri, *cells("1e-06"))
    grid = bench.command("sweep", gri[0], "-T", "1000:1990:10", "-P", "1atm:20atm:1atm", "--phi", "0.5,0.75,1,1.5,2", "--fuel", "CH4")
    measure(grid)
    print_header("GRI, from start to exit", "s", "peak MB")
    for title, command, folder in (
        ("2,048 cells, with the first compile", small, cache), ("2,048 cells, from the cache", small, cache),
        ("a million cells, dt 1e-06, file to file", bench.command(
            "advance", gri[0], "--states", million, *cells("1e-06"), "-o", bench.scratch / "out.csv"), cache),
        ("a sweep of 10,000 points", grid, None),
    ):
        print(table_row(title, *map(figure, measure(command, folder))), flush=True)


TABLES: dict[str, Callable[[Bench], None]] = {table.__name__: table for table in (workloads, tolerances, sizes, uneven, commands)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("exp4", type=Path, help="the binary")
    parser.add_argument("data", type=Path)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=f"any of {', '.join(TABLES)} (default: all)")
    parser.add_argument("--device", default="gpu")
    options = parser.parse_args()
    if unknown := set(options.tables) - set(TABLES):
        parser.error(f"there is no table {unknown.pop()}")
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.tables or TABLES:
            TABLES[name](Bench(options.exp4.resolve(), options.data, options.device, Path(scratch)))
            print()


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as failure:
        sys.exit(f"{failure.cmd[0]} failed: {failure.stderr}")
