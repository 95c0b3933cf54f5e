"""Times equilibria and stirred reactors beside Cantera 3.2, each on one core, and prints the tables of docs/equilibrium.md and docs/stir.md."""

import time
from collections.abc import Sequence
from typing import Literal

import cantera as ct
import numpy as np

from common import Bench, Word, figure, main, measure, new_parser, print_header, print_row, run
from turns import cpu_seconds
from workloads import GRI

Hold = Literal["HP", "TP", "UV"]
# Each has the range of its temperatures, in K.
HOLDS: list[tuple[Hold, int, int]] = [("HP", 300, 900), ("TP", 600, 3000), ("UV", 300, 700)]
PRESSURES = [1e5, 5e5, 2e6, 1e7]
RATIOS = [0.4, 0.6, 0.8, 0.9, 1, 1.1, 1.2, 1.5, 2, 3]


def listed(values: Sequence[float]) -> str:
    return ",".join(map(str, values))


def command_seconds(command: list[Word]) -> float:
    """CPU time from start to exit, with one thread for the solver and the tables together."""
    before = cpu_seconds()
    run("env", "GOMAXPROCS=1", *command)
    return cpu_seconds() - before


def cantera_equilibria(gas: ct.Solution, conditions: np.ndarray, hold: Hold) -> tuple[float, np.ndarray]:
    """Gives the CPU seconds inside `equilibrate`, and a row of T and mass fractions for each condition."""
    seconds, states = 0.0, []
    for condition in conditions:
        gas.set_equivalence_ratio(condition["phi"], "CH4", "O2:1,N2:3.76")
        gas.TP = condition["T_in"], condition["P_in"]
        started = time.process_time()
        gas.equilibrate(hold)
        seconds += time.process_time() - started
        states.append([gas.T, *gas.Y])
    return seconds, np.array(states)


def equilibria(bench: Bench) -> None:
    """Methane in air. exp4's time includes its start, reading the mechanism and writing the table, and Cantera's does not."""
    gas, out = ct.Solution(GRI.file, transport_model=None), bench.scratch / "equilibria.npy"
    count = max((bench.count or 1000) // (len(PRESSURES) * len(RATIOS)), 1)
    print_header("GRI equilibria", "Cantera, states/s", "exp4, states/s", "ratio", "largest difference in T, K", "in a mass fraction")
    for hold, coldest, hottest in HOLDS:
        title = f"{hold}, {coldest} to {hottest} K"
        if bench.only not in title:
            continue
        temperatures = np.linspace(coldest, hottest, count).tolist()
        command = bench.command("equilibrate", *GRI.words(), "--hold", hold, "-T", listed(temperatures), "-P", listed(PRESSURES),
                                "--phi", listed(RATIOS), "--fuel", "CH4", "-o", out)
        ours, theirs = [], []
        for _ in range(bench.rounds):
            ours.append(command_seconds(command))
            table = np.load(out)
            seconds, expected = cantera_equilibria(gas, table, hold)
            theirs.append(seconds)
        errors = abs(np.transpose([table["T"], *(table[f"Y_{name}"] for name in gas.species_names)]) - expected)
        print_row(title, *map(figure, (len(table) / min(theirs), len(table) / min(ours), min(theirs) / min(ours))),
                  f"{errors[:, 0].max():.0e}", f"{errors[:, 1:].max():.0e}")


class Combustor:
    """A stirred reactor in Cantera. As in its own example, it starts from equilibrium, and then from the last steady state."""

    def __init__(self, gas: ct.Solution, feed: ct.Solution, condition: np.void, solver: str) -> None:
        feed.set_equivalence_ratio(condition["phi"], "CH4", "O2:1,N2:3.76")
        feed.TP = condition["T_in"], condition["P"]
        gas.state = feed.state
        gas.equilibrate("HP")
        self.gas, self.solver, self.outside = gas, solver, ct.Reservoir(feed, clone=False)

    def settle(self, tau: float) -> list[float]:
        """Gives T and the mass fractions."""
        reactor = ct.IdealGasConstPressureReactor(self.gas, clone=False)
        ct.MassFlowController(self.outside, reactor, mdot=reactor.mass / tau)
        ct.MassFlowController(reactor, self.outside, mdot=reactor.mass / tau)
        getattr(ct.ReactorNet([reactor]), self.solver)()
        return [reactor.phase.T, *reactor.phase.Y]

    def extinction(self) -> float:
        """Halves the residence time until the flame goes out, and then bisects it to 0.1%."""
        burning, out, state = 0.1, 0.0, self.gas.state
        while burning > 1.001 * out:
            tau, self.gas.state = (burning + out) / 2, state
            if self.settle(tau)[0] > self.outside.T + 200:
                burning, state = tau, self.gas.state
            else:
                out = tau
        return (burning + out) / 2


def stirred_table(bench: Bench, method: str, inlets: int, *words: Word) -> tuple[np.ndarray, float]:
    """Gives the table of `stir` for methane in air, and its seconds: of the CPU, or on a GPU of the clock, once the kernel is cached."""
    out, temperatures = bench.scratch / "stirred.npy", np.linspace(300, 750, max(inlets // 10, 1)).tolist()
    command = bench.command("stir", *GRI.words(), "-T", listed(temperatures), "-P", "1atm,10atm", "--phi", "0.6:1.4:0.2", "--fuel", "CH4",
                            "--method", method, *words, "-o", out)
    if bench.device == "cpu":
        seconds = min(command_seconds(command) for _ in range(bench.rounds))
    else:
        seconds = min(measure(command)[0] for _ in range(bench.rounds + 1))
    return np.load(out), seconds


def some_of(count: int) -> list[int]:
    """The inlets that Cantera is given: all of them, or 100 that are evenly spread."""
    return np.linspace(0, count - 1, min(count, 100)).astype(int).tolist()


def stirred(bench: Bench) -> None:
    """A map of ten residence times for each inlet. Cantera's time leaves out its start and reading the mechanism."""
    gas, feed = (ct.Solution(GRI.file, transport_model=None) for _ in range(2))
    taus = np.geomspace(1, 3e-5, 10).tolist()
    ours = {method: stirred_table(bench, method, (bench.count or 1000) // len(taus), "--tau", listed(taus)) for method in bench.methods}
    print_header("GRI stirred reactors", "Cantera, states/s", "exp4, states/s", "ratio", "largest difference in T, K", "in a mass fraction")
    for solver in "advance_to_steady_state", "solve_steady":
        grid = ours[bench.methods[0]][0].reshape(len(taus), -1)
        inlets, started = some_of(grid.shape[1]), time.process_time()
        combustors = (Combustor(gas, feed, grid[0, i], solver) for i in inlets)
        expected = np.array([combustor.settle(tau) for combustor in combustors for tau in taus])
        theirs = len(expected) / (time.process_time() - started)
        for method, (table, seconds) in ours.items():
            rows = table.reshape(len(taus), -1).T[inlets].ravel()
            errors = abs(np.transpose([rows["T"], *(rows[f"Y_{name}"] for name in gas.species_names)]) - expected)
            print_row(f"{method}, beside `{solver}`", *map(figure, (theirs, len(table) / seconds, len(table) / seconds / theirs)),
                      f"{errors[:, 0].max():.0e}", f"{errors[:, 1:].max():.0e}")


def extinction(bench: Bench) -> None:
    """The extinction times of the map's inlets."""
    gas, feed = (ct.Solution(GRI.file, transport_model=None) for _ in range(2))
    ours = {method: stirred_table(bench, method, bench.count or 100, "--extinction") for method in bench.methods}
    conditions = ours[bench.methods[0]][0]
    inlets, started = some_of(len(conditions)), time.process_time()
    expected = np.array([Combustor(gas, feed, conditions[i], "advance_to_steady_state").extinction() for i in inlets])
    theirs = len(expected) / (time.process_time() - started)
    print_header("GRI extinction times", "Cantera, times/s", "exp4, times/s", "ratio", "largest relative difference")
    for method, (table, seconds) in ours.items():
        print_row(method, *map(figure, (theirs, len(table) / seconds, len(table) / seconds / theirs)), f"{abs(table['tau'][inlets] / expected - 1).max():.0e}")


if __name__ == "__main__":
    main(new_parser(__doc__, "cpu"), equilibria, stirred, extinction)
