"""Writes rates.csv and sensitivity.csv with Cantera 3.2's set_multiplier: python make.py."""

import csv
import math
import tempfile
from pathlib import Path

import cantera as ct
from cantera import ck2yaml

HERE = Path(__file__).parent
# Cantera's indices for each reaction of mech.inp. It splits the one with REV in two.
PARTS = ([0], [1, 2], [3], [4], [5], [6], [7], [8])
STEP = 0.01


def scale(gas: ct.Solution, factors: dict[int, float]) -> None:
    gas.set_multiplier(1.0)
    for reaction, factor in factors.items():
        for index in PARTS[reaction - 1]:
            gas.set_multiplier(factor, index)


def rates(gas: ct.Solution, factors: dict[int, float]) -> list[object]:
    state = next(csv.DictReader((HERE / "states.csv").read_text().splitlines()))
    gas.TPX = float(state.pop("T")), float(state.pop("P")), {name[2:]: float(x) for name, x in state.items()}
    scale(gas, factors)
    return [",".join(f"{reaction}={factor}" for reaction, factor in factors.items()), *gas.net_production_rates.tolist()]


def delay(gas: ct.Solution, factors: dict[int, float]) -> float:
    """The time to a rise of 400 K, for stoichiometric hydrogen and air at 1100 K and 2 atm."""
    gas.TPX = 1100, 2 * ct.one_atm, "H2:2,O2:1,N2:3.76"
    scale(gas, factors)
    reactor = ct.IdealGasConstPressureReactor(gas, clone=False)
    network = ct.ReactorNet([reactor])
    network.rtol, network.atol, network.max_time_step = 1e-12, 1e-20, 5e-9
    while reactor.T < 1500:
        time, temperature = network.time, reactor.T
        network.step()
    return float(time + (network.time - time) * (1500 - temperature) / (reactor.T - temperature))


def write(name: str, rows: list[list[object]]) -> None:
    with (HERE / name).open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        ck2yaml.convert(str(HERE / "mech.inp"), out_name=f"{scratch}/mech.yaml", quiet=True)
        gas = ct.Solution(f"{scratch}/mech.yaml")
    reactions = range(1, len(PARTS) + 1)
    scalings: list[dict[int, float]] = [{reaction: 3} for reaction in reactions]
    scalings.append({2: 0, 5: 0.25, 6: 0, 7: 40})
    write("rates.csv", [["scale", *(f"wdot_{name}" for name in gas.species_names)], *(rates(gas, factors) for factors in scalings)])
    write("sensitivity.csv", [["reaction", "sensitivity"], *(
        [r, f"{math.log(delay(gas, {r: math.exp(STEP)}) / delay(gas, {r: math.exp(-STEP)})) / (2 * STEP):.6f}"] for r in reactions)])


if __name__ == "__main__":
    main()
