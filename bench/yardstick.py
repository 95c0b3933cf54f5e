"""Times Cantera on one core, for turns.py, which runs this as a process of its own.

With a table of states, it prints systems per second of CPU time. Without one, it prints the seconds
that it takes to load the mechanism and ignite methane once.
"""

import argparse
import csv
import time
from pathlib import Path

import cantera as ct
import numpy as np

RISE, LONGEST = 400, 10  # an ignition's, in K and s


def read_states(gas: ct.Solution, table: Path) -> list[np.ndarray]:
    """Reads the columns T and P, and then mass fractions or mole fractions."""
    states = []
    for row in csv.DictReader(table.read_text().splitlines()):
        T, P = float(row.pop("T")), float(row.pop("P"))
        fractions = {column[2:]: float(value) for column, value in row.items()}
        if next(iter(row)).startswith("X_"):
            gas.TPX = T, P, fractions
        else:
            gas.TPY = T, P, fractions
        states.append(gas.state)
    return states


def new_network(gas: ct.Solution, sparse: bool, options: argparse.Namespace) -> ct.ReactorNet:
    """One reactor at constant pressure, with dense factors or with Cantera's sparse preconditioner."""
    network = ct.ReactorNet([(ct.IdealGasConstPressureMoleReactor if sparse else ct.IdealGasConstPressureReactor)(gas, clone=False)])
    network.rtol, network.atol, network.max_steps = options.rtol, options.atol, 10**6
    if sparse:
        network.preconditioner = ct.AdaptivePreconditioner()
        network.derivative_settings = {"skip-third-bodies": True, "skip-falloff": True}
    return network


def write_states(gas: ct.Solution, states: list[np.ndarray], table: Path) -> None:
    """Writes the columns T and mass fractions."""
    with table.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["T", *(f"Y_{name}" for name in gas.species_names)])
        for state in states:
            gas.state = state
            writer.writerow([gas.T, *gas.Y])


def integrate(gas: ct.Solution, sparse: bool, options: argparse.Namespace) -> tuple[float, list[np.ndarray]]:
    """Gives the speed and the end states.

    One network serves all states, as in a CFD code. Other work disturbs CPU time less than it does the wall clock.
    """
    starts = read_states(gas, options.states)
    network = new_network(gas, sparse, options)
    (reactor,) = network.reactors
    ends = []
    before = time.process_time()
    for start in starts:
        gas.state = start
        burnt = gas.T + RISE
        reactor.syncState()
        network.initial_time = 0
        if options.dt:
            network.advance(options.dt)
        else:
            while network.step() < LONGEST and gas.T < burnt:
                continue
        ends.append(gas.state)
    return len(starts) / (time.process_time() - before), ends


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mechanism", help="a YAML file")
    parser.add_argument("--phase", default="")
    parser.add_argument("--states", type=Path)
    parser.add_argument("--output", type=Path, help="a table for the end states")
    parser.add_argument("--dt", type=float, default=0, help="the time to advance by; 0 ignites the states")
    parser.add_argument("--rtol", type=float, required=True)
    parser.add_argument("--atol", type=float, required=True)
    options = parser.parse_args()
    ct.suppress_thermo_warnings()
    before = time.perf_counter()
    gas = ct.Solution(options.mechanism, options.phase, transport_model=None)
    if options.states:
        # The faster solver counts. Beyond these sizes, one is so far behind that it is not tried.
        tried = {False: gas.n_species < 300, True: gas.n_species > 40}
        speed, ends = max((integrate(gas, sparse, options) for sparse in tried if tried[sparse]), key=lambda result: result[0])
        print(speed)
        if options.output:
            write_states(gas, ends, options.output)
    else:
        gas.TP = 1400, 10 * ct.one_atm
        gas.set_equivalence_ratio(1, "CH4", "O2:1,N2:3.76")
        new_network(gas, False, options).advance(options.dt)
        print(time.perf_counter() - before)


if __name__ == "__main__":
    main()
