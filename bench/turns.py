"""Times Cantera and exp4 in turns on one core, for cpu.py and tradeoff.py."""

import re
import resource
import sys
import time
from dataclasses import replace
from pathlib import Path

from common import Bench, Word, run
from workloads import RTOL, Mechanism, Workload

YARDSTICK: list[Word] = ["env", "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", sys.executable, Path(__file__).with_name("yardstick.py")]


def as_yaml(mechanism: Mechanism, scratch: Path) -> Mechanism:
    """A mechanism in the one format that Cantera loads."""
    if mechanism.file.suffix == ".yaml":
        return mechanism
    cut, converted = scratch / "mech.inp", scratch / "mech.yaml"
    cut.write_bytes(re.sub(rb"(?ms)^TRANS\b.*?^END", b"", mechanism.file.read_bytes()))  # ck2yaml refuses a section named TRANS
    run(sys.executable, "-m", "cantera.ck2yaml", "--input", *replace(mechanism, file=cut).words(), "--output", converted,
        "--permissive", "--no-validate")
    return Mechanism(converted)


def size(workload: Workload) -> int:
    return len(workload.states.read_text().splitlines()) - 1


def spread(table: bytes, rows: int) -> bytes:
    """The header of a table and so many of its rows, evenly spread."""
    header, *lines = table.splitlines(keepends=True)
    rows = min(rows, len(lines))
    return header + b"".join(lines[i * len(lines) // rows] for i in range(rows))


def sample(workload: Workload, rows: int, scratch: Path) -> Workload:
    """So many rows of a workload, to time. They replace the last sample's, and the reference remains that of the whole."""
    part = replace(workload, states=scratch / "sample.csv")
    part.states.write_bytes(spread(workload.states.read_bytes(), rows))
    return part


def cantera_job(workload: Workload, rtol: float = RTOL, atol: float | None = None) -> list[Word]:
    """The words of yardstick.py. Unless it is given, atol follows rtol, as in Workload.words."""
    return [*workload.mechanism.words(), "--states", workload.states, "--dt", workload.dt or 0, "--rtol", rtol,
            "--atol", atol or workload.atol * (rtol / RTOL)]


def cantera_speed(job: list[Word]) -> float:
    return float(run(*YARDSTICK, *job).stdout)


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def speed_on_cpu_time(bench: Bench, words: list[Word], count: int) -> float:
    """The speed of one thread, less the time that its core spent on other processes."""
    wall, cpu = time.perf_counter(), cpu_seconds()
    speed = bench.speed(*words, "--threads", 1, count=count)
    return speed / min(1, (cpu_seconds() - cpu) / (time.perf_counter() - wall))


def best_speeds(bench: Bench, cantera: list[Word], jobs: list[list[Word]], count: int, rounds: int) -> list[float]:
    """The best speed of Cantera's job, and then of each of exp4's. In turns, they share the machine's slow spells."""
    turns = [[cantera_speed(cantera), *(speed_on_cpu_time(bench, job, bench.count or count) for job in jobs)] for _ in range(rounds)]
    return [max(speeds) for speeds in zip(*turns, strict=True)]
