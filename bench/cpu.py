"""Times exp4 and Cantera in turns on one core, and prints the tables of docs/cpu.md.

  python bench/cpu.py ./exp4 DATA              needs Cantera 3.2
  python bench/cpu.py ./exp4 DATA --scaling    exp4 alone, over a rising number of threads
  python bench/cpu.py ./exp4 DATA --sizes      Cantera alone, on the mechanisms of docs/performance.md

DATA holds peer.py, which times Cantera, and the folders workloads and mechanisms.
EXP4_SIMD chooses the instruction set.
"""

import argparse
import heapq
import json
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from common import ATOL, METHODS, RTOL, Row, Word, cell_error, delay_error, figure, output, print_header, rows_of, table_row
from speed import SIZES

LANES = 8

# Runs peer.py on the process's CPU clock, which other work disturbs less.
PEER_ON_CPU_TIME = """
import runpy, sys, time
time.perf_counter = time.process_time
del sys.argv[0]
runpy.run_path(sys.argv[0], run_name="__main__")
"""

# Prints the seconds that Cantera, once imported, needs for a first ignition.
SINGLE_RUN = """
import sys, time, cantera
start = time.perf_counter()
gas = cantera.Solution(sys.argv[1], transport_model=None)
gas.TP = 1400, 10 * cantera.one_atm
gas.set_equivalence_ratio(1, "CH4", "O2:1,N2:3.76")
net = cantera.ReactorNet([cantera.IdealGasConstPressureReactor(gas, clone=False)])
net.rtol, net.atol = 1e-6, 1e-12
net.advance(1e-3)
print(time.perf_counter() - start)
"""


@dataclass
class Case:
    title: str
    mechanism: Path
    states: Path
    dt: float | None  # None for ignitions
    peer_rows: int  # Cantera takes this many, evenly spread, and exp4 the same ones
    checked_states: Path
    reference: Path


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class Exp4:
    def __init__(self, binary: Path) -> None:
        self.binary = binary.resolve()

    def run(self, command: str, case: Case, states: Path, method: str, *flags: Word, threads: int = 1) -> str:
        job: list[Word] = ["--dt", case.dt, "--atol", ATOL] if case.dt else ["--ignition", "rise:400", "--atol", 1e-12]
        return output(self.binary, command, case.mechanism, "--states", states, *job, "--rtol", RTOL,
                      "--method", method, "--device", "cpu", "--threads", threads, *flags)

    def results(self, case: Case, states: Path, method: str) -> list[Row]:
        return rows_of(self.run("advance" if case.dt else "sweep", case, states, method))

    def speed(self, case: Case, states: Path, method: str, count: int, threads: int = 1) -> float:
        """Systems per second."""
        result = json.loads(self.run("bench", case, states, method, "--count", count, threads=threads))
        if result["failed"]:
            sys.exit(f"{case.title}: {result['failed']} systems failed")
        return float(result["systems"] / result["seconds"])

    def speed_on_cpu_time(self, case: Case, states: Path, method: str, count: int) -> float:
        """That of one thread, less the time that its core spent on other processes."""
        wall, cpu = time.perf_counter(), cpu_seconds()
        speed = self.speed(case, states, method, count)
        return speed / min(1, (cpu_seconds() - cpu) / (time.perf_counter() - wall))

    def instruction_set(self, mechanism: Path) -> str:
        """Names the set in use, which is the first that exp4 accepts."""
        for name in [os.environ["EXP4_SIMD"]] if os.environ.get("EXP4_SIMD") else ["avx512", "avx2", "go"]:
            os.environ["EXP4_SIMD"] = name
            try:
                self.ignite_once(mechanism)
                return name
            except subprocess.CalledProcessError as error:
                message = error.stderr
        sys.exit(message)

    def ignite_once(self, mechanism: Path, method: str = "exp4") -> float:
        start = time.perf_counter()
        output(self.binary, "run", mechanism, "-T", 1400, "-P", "10atm", "--phi", 1, "--fuel", "CH4", "--time", 1e-3,
               "--rtol", RTOL, "--atol", 1e-12, "--method", method, "--device", "cpu")
        return time.perf_counter() - start


def workloads(data: Path) -> list[Case]:
    folder = data / "workloads"
    cases = [
        Case(f"{title} cells, dt {dt}", folder / f"{name}.yaml", folder / f"{name}-states.csv", float(dt), rows,
             folder / f"{name}-states.csv", folder / f"{name}-ref-{dt}.csv")
        for title, name, dt, rows in [("H2", "h2o2", "1e-06", 1024), ("H2", "h2o2", "1e-04", 256),
                                      ("GRI", "gri30", "1e-06", 256), ("GRI", "gri30", "1e-04", 64)]
    ]
    conditions = folder / "gri30-conditions.csv"
    return [*cases, Case("GRI ignitions", folder / "gri30.yaml", conditions, None, 32, conditions, folder / "gri30-delays.csv")]


def as_yaml(folder: Path, scratch: Path) -> Path:
    """A published mechanism in the one format that Cantera loads."""
    source, converted = next(folder.glob("mech.*")), scratch / f"{folder.name}.yaml"
    if source.suffix == ".yaml":
        return source
    cut = scratch / source.name  # ck2yaml refuses a section named TRANS
    cut.write_bytes(re.sub(rb"(?ms)^TRANS\b.*?^END", b"", source.read_bytes()))
    output(sys.executable, "-m", "cantera.ck2yaml", "--input", cut, "--output", converted, "--permissive", "--no-validate",
           *(word for path in folder.glob("therm.dat") for word in ("--thermo", path)))
    return converted


def peer_speed(peer: Path, *job: Word) -> float:
    timing = json.loads(output(sys.executable, "-c", PEER_ON_CPU_TIME, peer, *job))
    return float(timing["systems"] / timing["seconds"])


def heptane(data: Path, scratch: Path) -> Case:
    """Stoichiometric heptane in air, at 6 temperatures and 4 pressures."""
    folder, states = data / "mechanisms" / "llnl-nheptane31", scratch / "heptane.csv"
    mechanism = as_yaml(folder, scratch)
    grid = [f"{t},{atm * 101325},1,11,41.36\n" for t in (750, 850, 950, 1100, 1300, 1500) for atm in (5, 10, 20, 40)]
    states.write_text("T,P,X_NC7H16,X_O2,X_N2\n" + "".join(grid))
    return Case("LLNL heptane ignitions", mechanism, states, None, len(grid), folder / "conditions.csv", folder / "delays.csv")


def error(case: Case, got: list[Row]) -> str:
    return (cell_error if case.dt else delay_error)(got, case.reference)


def useful_lanes(results: list[Row]) -> float:
    """Replays one thread's queue: each system takes the lane that comes free first."""
    ends = [0] * LANES
    for row in results:
        heapq.heapreplace(ends, ends[0] + int(row["steps"]) + int(row["rejected"]))
    return sum(ends) / (LANES * max(ends))


def compare(exp4: Exp4, case: Case, peer: Path, rounds: int, scratch: Path) -> str:
    header, *lines = case.states.read_text().splitlines(keepends=True)
    sample = scratch / "sample.csv"
    sample.write_text(header + "".join(lines[:: len(lines) // case.peer_rows]))
    job: list[Word] = ["advance", case.mechanism, sample, case.dt] if case.dt else ["sweep", case.mechanism, sample]
    speeds: dict[str, list[float]] = {name: [] for name in ("peer", *METHODS)}
    for _ in range(rounds):
        speeds["peer"].append(peer_speed(peer, *job))
        for method in METHODS:
            speeds[method].append(exp4.speed_on_cpu_time(case, sample, method, len(lines) * (2 if len(lines) > 8 * LANES else 1)))
    best = {name: max(values) for name, values in speeds.items()}
    cells = [case.title, figure(best["peer"])]
    checked = {method: exp4.results(case, case.checked_states, method) for method in METHODS}
    for method in METHODS:
        cells += [figure(best[method]), f"{best[method] / best['peer']:.1f}×", error(case, checked[method])]
    whole = checked["exp4"] if case.checked_states == case.states else exp4.results(case, case.states, "exp4")
    return table_row(*cells, f"{useful_lanes(whole):.1%}")


def print_comparison(exp4: Exp4, data: Path, rounds: int, only: str) -> None:
    print_header("systems/s", "Cantera", *(title for m in METHODS for title in (m, "ratio", "error")), "useful lanes")
    with tempfile.TemporaryDirectory() as folder:
        for case in workloads(data):
            if only in case.title:
                print(compare(exp4, case, data / "peer.py", rounds, Path(folder)), flush=True)
        if only in "LLNL heptane ignitions":
            print(compare(exp4, heptane(data, Path(folder)), data / "peer.py", 1, Path(folder)), flush=True)


def print_sizes(data: Path, rounds: int, only: str) -> None:
    print_header("mechanism", "Cantera, ignitions/s")
    with tempfile.TemporaryDirectory() as scratch:
        for name in (name for name in SIZES if only in name):
            folder = data / "mechanisms" / name
            job: list[Word] = ["sweep", as_yaml(folder, Path(scratch)), folder / "conditions.csv"]
            print(table_row(name, figure(max(peer_speed(data / "peer.py", *job) for _ in range(rounds)))), flush=True)


def print_single_run(exp4: Exp4, mechanism: Path) -> None:
    turns = []
    for _ in range(3):
        start = time.perf_counter()
        inside = float(output(sys.executable, "-c", SINGLE_RUN, mechanism))
        turns.append([inside, time.perf_counter() - start, *(exp4.ignite_once(mechanism, method) for method in METHODS)])
    print()
    print_header("ms", "Cantera, load and integrate", "Cantera, start to exit", *(f"{m}, start to exit" for m in METHODS))
    print(table_row("One GRI ignition", *(f"{1e3 * min(seconds):.0f}" for seconds in zip(*turns, strict=True))))


def speed_of_processes(exp4: Exp4, case: Case, count: int, processes: int) -> float:
    """Processes of one thread share nothing, so their speed is what the machine allows."""
    with ThreadPoolExecutor(processes) as pool:
        return sum(pool.map(lambda _: exp4.speed(case, case.states, "exp4", count), range(processes)))


def scaling(exp4: Exp4, case: Case, cores: list[int], rounds: int) -> str:
    count = round(exp4.speed(case, case.states, "exp4", 512))  # about a second's worth
    alone, threads, processes = 0.0, dict.fromkeys(cores, 0.0), dict.fromkeys(cores, 0.0)
    for _ in range(rounds):
        alone = max(alone, exp4.speed(case, case.states, "exp4", count))
        for n in cores:
            threads[n] = max(threads[n], exp4.speed(case, case.states, "exp4", n * count, n))
            processes[n] = max(processes[n], speed_of_processes(exp4, case, count, n))
    return table_row(case.title, figure(alone), *(f"{threads[n] / (n * alone):.2f} ({processes[n] / (n * alone):.2f})" for n in cores))


def print_scaling(exp4: Exp4, data: Path, most: int, rounds: int, only: str) -> None:
    cores = sorted({most, *(2**i for i in range(1, most.bit_length()))})
    print_header("share of linear: threads (processes)", "1 thread, systems/s", *map(str, cores))
    for case in workloads(data):
        if only in case.title:
            print(scaling(exp4, case, cores, rounds), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("exp4", type=Path, help="the binary")
    parser.add_argument("data", type=Path)
    parser.add_argument("--scaling", type=int, nargs="?", const=os.cpu_count(), metavar="THREADS")
    parser.add_argument("--sizes", action="store_true")
    parser.add_argument("--rounds", type=int, default=3, help="turns, of which the fastest counts; heptane gets one")
    parser.add_argument("--only", default="", metavar="TEXT", help="keep the rows with this in their title")
    options = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    exp4 = Exp4(options.exp4)
    print(f"Instruction set: {exp4.instruction_set(options.data / 'workloads' / 'gri30.yaml')}\n")
    if options.scaling:
        print_scaling(exp4, options.data, options.scaling, options.rounds, options.only)
    elif options.sizes:
        print_sizes(options.data, options.rounds, options.only)
    else:
        print_comparison(exp4, options.data, options.rounds, options.only)
        print_single_run(exp4, options.data / "workloads" / "gri30.yaml")


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as failure:
        sys.exit(f"{failure.cmd[0]} failed: {failure.stderr}")
