"""Looks for wrong rows that are marked ok, among random states, intervals and tolerances.

Every row is held to its elements and its energy, and a sample to Cantera 3.2.
"""

import pickle
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import cantera as ct
import numpy as np
from numpy.typing import NDArray

from common import Bench, main, new_parser, print_header, print_row
from workloads import TESTDATA

Array = NDArray[np.float64]
GASES = ["h2o2.yaml,,H2", "gri30.yaml,,CH4", "ndodecane-reitz.yaml,nDodecane_IG,c12h26", "global-methane.yaml,,CH4"]
SHORTEST, LONGEST = 1e-9, 1e3
BATCH, SAMPLED = 500, 50  # rows in one call, and those of them that Cantera has followed


def log_uniform(random: np.random.Generator, low: float, high: float) -> float:
    return float(np.exp(random.uniform(np.log(low), np.log(high))))


class Gas:
    """A mechanism, as FILE,PHASE,FUEL, and random states of it. A state is T, P and then Y."""

    def __init__(self, description: str) -> None:
        file, self.phase, self.fuel = description.split(",")
        self.path = TESTDATA / file
        self.gas = gas = ct.Solution(self.path, self.phase)
        atoms = np.array([[gas.n_atoms(k, e) for e in gas.element_names] for k in gas.species_names])
        self.elements = atoms * gas.atomic_weights / gas.molecular_weights[:, None]

    def random_state(self, random: np.random.Generator) -> Array:
        """Fuel and air, of which a third has burnt gas mixed in and half has noise."""
        gas, pressure = self.gas, log_uniform(random, 0.01, 300) * ct.one_atm
        gas.set_equivalence_ratio(log_uniform(random, 0.2, 4), self.fuel, {"O2": 1, "N2": float(random.choice([3.76, 3.76, 50]))})
        y = gas.Y
        if random.random() < 1 / 3:
            gas.TP = random.uniform(1200, 2800), pressure
            gas.equilibrate("TP")
            y += log_uniform(random, 1e-4, 1) * (gas.Y - y)
        if random.random() < 1 / 2:
            y += log_uniform(random, 1e-14, 1e-6) * random.normal(size=len(y)) * (random.random(len(y)) < 0.5)
        return np.array([log_uniform(random, 300, 3500), pressure, *y / y.sum()])

    def follow(self, state: Array, reactor: str) -> Array:
        """Cantera's t, T and Y after each step, as far as it gets without a negative fraction."""
        self.gas.TPY = state[0], state[1], state[2:]
        vessel = (ct.IdealGasReactor if reactor == "volume" else ct.IdealGasConstPressureReactor)(self.gas, clone=False)
        net = ct.ReactorNet([vessel])
        net.rtol, net.atol = 1e-9, 1e-22
        path = [[0, self.gas.T, *self.gas.Y]]
        try:
            while net.time < 2 * LONGEST and len(path) < 20000 and min(path[-1]) > -1e-9:
                path.append([net.step(), vessel.T, *vessel.phase.Y])
        except ct.CanteraError:
            pass
        return np.array(path[:-1])

    def energy(self, state: Array, reactor: str) -> tuple[float, float]:
        """What the reactor conserves, and the heat capacity times T."""
        self.gas.TPY = state[0], state[1], state[2:]
        return self.gas.u if reactor == "volume" else self.gas.h, self.gas.cp * self.gas.T


@dataclass
class Call:
    method: str
    reactor: str
    dt: float
    rtol: float
    atol: float

    def flags(self) -> list[str]:
        return [f"--{name}={value}" for name, value in vars(self).items()]


def advance(bench: Bench, gas: Gas, call: Call, states: Array) -> tuple[Array, list[str], int]:
    """The end states, their statuses, and the steps that were attempted."""
    names = ["T", "P", *(f"Y_{name}" for name in gas.gas.species_names)]
    before, after = bench.scratch / "in.npy", bench.scratch / "out.npy"
    np.save(before, np.rec.fromarrays(list(states.T), dtype=[(name, float) for name in names]))
    after.unlink(missing_ok=True)
    command = bench.command("advance", gas.path, "--phase", gas.gas.name, "--states", before, "-o", after, *call.flags())
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, check=False)
    if done.returncode > 1:
        sys.exit(done.stderr)
    table = np.load(after)
    return np.column_stack([table[name] for name in names]), list(table["status"]), int(sum(table["steps"] + table["rejected"]))


def fault(gas: Gas, call: Call, start: Array, end: Array, path: Array | None) -> str | None:
    """What is wrong with a row, if anything. Repairing a negative input may cost about its own size."""
    noise, share = -start[2:].clip(max=0).sum(), min(max(10 * call.rtol, 1e-4), 0.01)
    if not end.min() >= 0:
        return "negative"
    if np.abs((end[2:] - start[2:]) @ gas.elements).max() > 1e-11 + 10 * noise:
        return "elements"
    (before, _), (after, scale) = gas.energy(start, call.reactor), gas.energy(end, call.reactor)
    if abs(after - before) > share * scale + 1e9 * noise:
        return "energy"
    if path is None:
        return None
    # The state must be one that Cantera passes through at about that time.
    first, last = np.searchsorted(path[:, 0], [call.dt * (1 - 5 * share), call.dt * (1 + 5 * share)])
    edges = [[np.interp(call.dt * (1 + side * share), path[:, 0], column) for column in path.T] for side in (-5, 5)]
    near, got = np.vstack([path[first:last], edges])[:, 1:], np.delete(end, 1)
    allowed = share * got + np.r_[0, np.full(len(got) - 1, share / 10)]
    return "Cantera" if ((got < near.min(0) - allowed) | (got > near.max(0) + allowed)).any() else None


def sample(bench: Bench, gas: Gas, reactor: str) -> list[tuple[Array, Array]]:
    """States with Cantera's paths. Those start from the state as exp4 repairs it, since noise can decide an ignition."""
    count = bench.sample
    file = (bench.cache or bench.scratch) / f"{gas.path.stem}-{gas.fuel}-{reactor}-{count}"
    if file.exists():
        return list(pickle.loads(file.read_bytes()))
    random = np.random.default_rng([count, len(reactor)])
    states = np.array([gas.random_state(random) for _ in range(count)])
    repaired, _, _ = advance(bench, gas, Call(bench.methods[0], reactor, 1e-40, 1e-6, 1e-12), states)
    paths = [(state, gas.follow(start, reactor)) for state, start in zip(states, repaired, strict=True)]
    file.write_bytes(pickle.dumps(paths))
    return paths


def count_faults(bench: Bench, gas: Gas, method: str) -> Counter[str]:
    random, counts = np.random.default_rng(bench.seed), Counter[str]()
    samples = {reactor: sample(bench, gas, reactor) for reactor in ("pressure", "volume")}
    for _ in range(max(1, (bench.count or 200_000) // len(bench.gases) // bench.batch)):
        rtol = log_uniform(random, *bench.rtol)
        reactor, dt = str(random.choice(list(samples))), log_uniform(random, SHORTEST, LONGEST)
        call = Call(method, reactor, dt, rtol, rtol * log_uniform(random, *bench.atol_ratio))
        followed = [samples[call.reactor][i] for i in random.permutation(bench.sample)[:SAMPLED]]
        starts = np.array([state for state, _ in followed] + [gas.random_state(random) for _ in range(bench.batch - len(followed))])
        ends, statuses, steps = advance(bench, gas, call, starts)
        counts.update(rows=len(starts), steps=steps)
        for i, status in enumerate(statuses):
            path = followed[i][1] if i < len(followed) and followed[i][1][-1, 0] > 1.05 * call.dt else None
            found = fault(gas, call, starts[i], ends[i], path) if status == "ok" else status
            counts.update(compared=path is not None, wrong=bool(found) and status == "ok", failed=status != "ok")
            if found:
                print(found, gas.path.name, *call.flags(), "from", ",".join(map(str, starts[i])), "to T", ends[i, 0], file=sys.stderr)
    return counts


def campaign(bench: Bench) -> None:
    ct.suppress_thermo_warnings()
    columns = ("rows", "compared", "wrong", "failed", "steps")
    print_header("mechanism", "method", *columns)
    for gas in (Gas(description) for description in bench.gases if bench.only in description):
        for method in bench.methods:
            counts = count_faults(bench, gas, method)
            print_row(gas.path.name, method, *(f"{counts[name]:,}" for name in columns))


if __name__ == "__main__":
    parser = new_parser(__doc__)
    parser.add_argument("--batch", type=int, default=BATCH)
    parser.add_argument("--sample", type=int, default=150, help="states that Cantera follows, per mechanism and reactor")
    parser.add_argument("--rtol", type=float, nargs=2, default=[1e-8, 1e-2])
    parser.add_argument("--atol-ratio", type=float, nargs=2, default=[1e-6, 1e-4])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--gases", nargs="+", default=GASES, metavar="FILE,PHASE,FUEL")
    parser.add_argument("--cache", type=Path, help="a folder that keeps Cantera's paths between runs")
    main(parser, campaign)
