"""Measures the cost, the error and the memory of sensitivities by the adjoint, for docs/adjoint.md."""

import itertools
import math
import statistics

from common import Bench, Word, figure, main, measure, new_parser, print_header, print_row
from turns import cpu_seconds
from workloads import GRI, IGNITION, Mechanism, published

# The fuel of each mechanism, and its conditions in air at an equivalence ratio of 1.
CASES = {"gri30": ("CH4", [(1400, "10atm")]), "llnl-nheptane31": ("NC7H16", [(800, "20atm"), (1100, "10atm")])}
LANES, CHECKED = 8, 3


def condition(mechanism: Mechanism, fuel: str, temperatures: list[float], pressure: str) -> list[Word]:
    return [*mechanism.words(), "-T", ",".join(map(str, temperatures)), "-P", pressure, "--phi", 1, "--fuel", fuel]


def seconds_beyond(bench: Bench, idle: list[Word], commands: list[list[Word]]) -> list[float]:
    """The median processor time of each command on one thread, less that of idle just before it, since a machine's speed drifts."""
    def seconds(words: list[Word]) -> float:
        before = cpu_seconds()
        bench.table(*words, "--threads", 1)
        return cpu_seconds() - before

    rounds = [[-seconds(idle) + seconds(words) for words in commands] for _ in range(bench.rounds)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def worst_error(bench: Bench, words: list[Word], method: str) -> float:
    """That of the largest sensitivities, against central differences at tight tolerances."""
    def delay(reaction: str, factor: float) -> float:
        tight: list[Word] = ["--method", "rodas5p", "--rtol", 1e-9, "--atol", 1e-16]
        return float(bench.table("sweep", *words, *tight, "--scale", f"{reaction}={factor}")[0]["ignition_delay"])

    return max(
        abs(float(row["sensitivity"]) - math.log(delay(row["reaction"], 1.01) / delay(row["reaction"], 1 / 1.01)) / (2 * math.log(1.01)))
        for row in bench.table("sensitivity", *words, "--method", method, "--top", CHECKED)
    )


def cost(bench: Bench) -> None:
    """Times leave out that of a run which ignites nothing. In a batch, the conditions are 0.1 K apart and share the lanes."""
    print_header("condition", "method", "ignition, ms", "all reactions, ms", "ratio", "ratio in a batch", "error")
    mechanisms = {"gri30": GRI} | {w.title: w.mechanism for w in published(bench, "llnl-nheptane31")}
    for name, mechanism in mechanisms.items():
        fuel, conditions = CASES[name]
        for (temperature, pressure), method in itertools.product(conditions if bench.only in name else [], bench.methods):
            alone, batch = (
                [*condition(mechanism, fuel, [temperature + i / 10 for i in range(count)], pressure), *IGNITION]
                for count in (1, bench.count or LANES)
            )
            ignition, adjoint, ignitions, adjoints = seconds_beyond(bench, ["sweep", *alone, "--method", method, "--time", 1e-15], [
                [command, *words, "--method", method, *flags]
                for words in (alone, batch) for command, *flags in (["sweep"], ["sensitivity", "--top", "10"])
            ])
            figures = map(figure, (1e3 * ignition, 1e3 * adjoint, adjoint / ignition, adjoints / ignitions))
            print_row(f"{name}, {temperature} K, {pressure}", method, *figures, f"{worst_error(bench, alone, method):.0e}")


def memory(bench: Bench) -> None:
    """A quantity is always confirmed at tighter tolerances, with more steps and a second solver."""
    print_header("n-hexane, 1,268 species", "method", "conditions", "peak MB")
    results: dict[str, list[Word]] = {"the delay": [], "X_CO at 1 ms": ["--of", "X_CO", "--at", "1ms"]}
    for workload in published(bench, "nhexane-nuig2015"):
        for (title, flags), method, count in itertools.product(results.items(), bench.methods, (2, bench.count or 48)):
            words = condition(workload.mechanism, "NC6H14", [800 + i for i in range(count)], "20atm")
            _, megabytes = measure(bench.command("sensitivity", *words, *flags, "--method", method, "--top", 10))
            print_row(title, method, str(count), figure(megabytes))


if __name__ == "__main__":
    main(new_parser(__doc__, "cpu"), cost, memory)
