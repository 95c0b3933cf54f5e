"""Writes the tables beside this file with Cantera 3.2: python make.py.

A delay is read off a finely resolved trajectory, within a window of time that
each case states. Nothing here knows how exp4 tells one stage from another.
"""

import csv
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import cantera as ct
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
HERE = Path(__file__).parent
PHASES = {"h2o2.yaml": "ohmech", "gri30.yaml": "gri30", "ndodecane-reitz.yaml": "nDodecane_IG"}
PRESSURE_RISE = 20.0  # 1/s
BY_OH = ("max-slope:OH", "peak:OH", "half-peak:OH", "extrapolated:OH")
BY_T = ("max-slope:T", "rise:400")
BY_STATE = tuple(f"{kind}:{signal}" for signal in "TP" for kind in ("peak", "half-peak", "extrapolated"))
BY_SHARE = ("90%-peak:H2O", "50%-start:H2", "120%-start:P", "extrapolated-fall:H2")


@dataclass
class Case:
    name: str
    reactor: str
    temperature: float
    atmospheres: float
    mixture: str
    until: float
    definitions: tuple[str, ...]
    # The main ignition lies in this window, and a first stage before it.
    window: tuple[float, float] = (0, np.inf)
    two_stage: bool = False
    reacts: bool = True

    @property
    def mechanism(self) -> str:
        if any(name in self.mixture for name in ("CH4", "CO:", "N2O")):
            return "gri30.yaml"
        return "ndodecane-reitz.yaml" if "c12h26" in self.mixture else "h2o2.yaml"


AIR = "H2:2,O2:1,N2:3.76"
ARGON = "H2:0.5,O2:0.5,AR:99"
DODECANE = "c12h26:1,o2:18.5,n2:69.56"
THIN_DODECANE = "c12h26:1,o2:18.5,n2:1930"
CASES = [
    Case("definitions", "volume", 1100, 1, "H2:2,O2:1,AR:12", 10, (*BY_T, "max-slope:P", *BY_OH)),
    Case("more", "volume", 1100, 1, "H2:2,O2:1,AR:12", 10, (*BY_STATE, *BY_SHARE, "min:OH", "300%-start:T")),
    Case("undershoot", "volume", 1100, 1, "H2:1,O2:1,AR:12", 10, ("min:H2", "min:O2")),
    Case("definitions", "pressure", 1000, 2, AIR, 10, (*BY_T, *BY_OH)),
    Case("definitions", "isothermal", 1200, 1, AIR, 10, BY_OH),
    Case("too-cold", "pressure", 600, 1, AIR, 10, (*BY_T, *BY_OH), reacts=False),
    Case("no-fuel", "pressure", 1200, 1, "O2:1,N2:3.76", 10, (*BY_T, "peak:O"), reacts=False),
    Case("no-oxidiser", "pressure", 1200, 1, "H2:1,N2:3", 10, (*BY_T, "max-slope:H"), reacts=False),
    Case("argon", "volume", 1200, 2, ARGON, 10, (*BY_T, "max-slope:P", *BY_OH)),
    Case("argon", "volume", 1500, 2, "H2:0.05,O2:0.05,AR:99.9", 10, ("max-slope:T", *BY_OH)),
    Case("microsecond", "pressure", 2000, 30, AIR, 10, (*BY_T, *BY_OH)),
    Case("still-rising", "pressure", 1000, 1, AIR, 3.1e-4, ("peak:OH", "half-peak:OH"), reacts=False),
    Case("plateau", "pressure", 1600, 0.25, "H2:2,O2:1", 10, ("peak:OH", "half-peak:OH")),
    Case("only-falls", "pressure", 1200, 1, AIR, 10, ("peak:H2",)),
    Case("late-oh", "pressure-rise", 1100, 3, ARGON, 0.5, ("max-slope:T", "max-slope:P", *BY_OH), (0, 0.01)),
    Case("slow", "pressure-rise", 880, 4, "H2:4,O2:2,AR:94", 1, (*BY_T, "max-slope:P", "peak:OH"), (0, 0.05)),
    Case("no-fuel", "pressure-rise", 1000, 1, "O2:1,AR:9", 0.1, ("max-slope:T", "max-slope:P"), reacts=False),
    Case("after-stroke", "machine", 370, 0.6, AIR, 1, ("max-slope:T", "max-slope:P", *BY_OH), (0.03, 0.1)),
    Case("more", "machine", 370, 0.6, AIR, 1, (*BY_STATE, "min:T", "min:P"), (0.03, 0.1)),
    Case("in-stroke", "machine", 350, 1, "H2:4,O2:4,AR:92", 1, ("max-slope:P", "peak:OH"), (0.02, 0.025)),
    Case("quenched", "machine", 300, 0.5, AIR, 1, ("max-slope:T", "max-slope:P", "peak:OH"), reacts=False),
    Case("two-stage", "pressure", 750, 20, DODECANE, 10, (*BY_T, "peak:OH"), (1.8e-3, 1), True),
    Case("steeper-first-stage", "pressure", 720, 30, THIN_DODECANE, 10, ("max-slope:T", "peak:OH"), (0.5, 10), True),
    Case("slow-oxidation", "pressure", 683, 40, THIN_DODECANE, 10, ("max-slope:T",), (1, 10), True),
    Case("first-stage-only", "pressure", 750, 20, DODECANE, 1.8e-3, ("max-slope:T",), (1.75e-3, 1), reacts=False),
    Case("pyrolysis", "pressure", 1400, 2, "c12h26:1,o2:9,n2:90", 10, (*BY_T, "peak:OH")),
    Case("early-radicals", "pressure", 1330, 30, "CH4:5,O2:3,AR:7992", 10, ("max-slope:OH",), (0.01, 10)),
    Case("two-stage", "machine", 280, 0.4, "c12h26:1,o2:37,n2:139", 1, ("max-slope:P",), (0.0335, 0.1), True),
    Case("after-history", "machine", 330, 0.6, AIR, 1, ("max-slope:P",), (0.3, 0.6)),
    Case("steeper-piston", "machine", 370, 0.6, "H2:1,O2:1,N2:98", 1, ("max-slope:P",), (0.3, 1)),
    Case("fraction", "volume", 1100, 1, "H2:2,O2:1,AR:12", 10, ("25ppm:OH", "90000ppm:OH")),
    Case("higher-first-stage", "volume", 1164, 16.1, "H2:0.0613,CO:0.947,O2:0.671,AR:98.3", 10, ("extrapolated:OH", "max-slope:OH")),
    Case("trace-of-fuel", "volume", 1120, 12, "N2O:67,H2:0.9,AR:32", 10, ("max-slope:T", "max-slope:P")),
    Case("trace-of-fuel", "pressure-rise", 1050, 12, "N2O:67,H2:0.9,AR:32", 0.1, ("max-slope:P",)),
    Case("below-atol", "volume", 1300, 20, "CH4:0.05,O2:1,AR:99", 10, ("peak:CH", "max-slope:CH", "half-peak:C")),
    Case("pyrolysis", "volume", 1900, 4, "CH4:1,AR:99", 10, ("peak:C2H4", "peak:CH3", "max-slope:C2H2", "rise:400")),
    Case("sudden", "volume", 750, 50, "CH4:1,O2:2", 10, ("half-peak:P", "half-peak:OH")),
    Case("trace-of-fuel", "volume", 850, 5, "N2O:1,H2:1e-5", 10, ("max-slope:T",), reacts=False),
    Case("decomposition", "volume", 780, 6, "H2O2:10,H2O:20,AR:70", 10, ("max-slope:T", "max-slope:P")),
]


def machine() -> Array:
    """A made-up t,V table: a stroke of 30 ms, then expansion that stands for heat loss."""
    stroke, after = np.linspace(0, 0.03, 16), np.geomspace(2e-3, 0.2, 8)
    squeezed = 1 - 13 / 28 * (1 - np.cos(np.pi * stroke / 0.03))
    relaxed = (1.35 - 0.35 * np.exp(-after / 0.08)) / 14
    return np.column_stack([np.r_[stroke, 0.03 + after], 500 * np.r_[squeezed, relaxed]]).round(5)


class Experiment:
    """A case's reactor, with the piston that drives it."""

    def __init__(self, case: Case) -> None:
        self.case = case
        self.frozen = ct.Solution(HERE.parent / case.mechanism, PHASES[case.mechanism])
        self.frozen.TPX = case.temperature, case.atmospheres * ct.one_atm, case.mixture
        self.entropy, self.density = self.frozen.s, self.frozen.density
        atoms = [s.composition for s in self.frozen.species()]
        self.spare_oxygen = np.maximum([a.get("O", 0) - a.get("H", 0) / 2 - 2 * a.get("C", 0) for a in atoms], 0)
        isobaric = case.reactor in ("pressure", "isothermal")
        kind = ct.IdealGasConstPressureReactor if isobaric else ct.IdealGasReactor
        self.reactor = kind(self.frozen, energy="off" if case.reactor == "isothermal" else "on", volume=1, clone=True)
        self.piston = ct.Wall(self.reactor, ct.Reservoir(self.frozen, clone=True), A=1)
        if case.reactor == "pressure-rise":
            self.piston.velocity = self.isentropic_speed
        self.net = ct.ReactorNet([self.reactor])
        self.net.rtol, self.net.atol, self.net.max_steps = 1e-11, 1e-24, 10**6
        self.legs = [(0.0, 0.0)]  # from each time on, the piston has this speed
        if case.reactor == "machine":
            t, v = machine().T
            self.legs = list(zip(t, [*(np.diff(v) / np.diff(t) / v[0]), 0], strict=True))

    def isentropic_speed(self, t: float) -> float:
        gas, ratio = self.frozen, 1 + PRESSURE_RISE * t
        gas.SP = self.entropy, self.case.atmospheres * ct.one_atm * ratio
        return float(-self.density / gas.density * gas.cv / gas.cp * PRESSURE_RISE / ratio)

    def advance(self, t: float) -> None:
        while self.case.reactor == "machine" and self.legs and self.legs[0][0] < t:
            start, speed = self.legs.pop(0)
            if start > self.net.time:
                self.net.advance(start)
            self.piston.velocity = float(speed)
            self.net.reinitialize()
        if t > self.net.time:
            self.net.advance(t)

    def oxidiser(self) -> float:
        """The oxygen that could still burn something, per unit mass."""
        gas = self.reactor.phase
        return float(np.dot(self.spare_oxygen, gas.Y / gas.molecular_weights))

    def sample(self, times: Iterable[float]) -> dict[str, Array]:
        rows, at_start = [], self.oxidiser()
        for t in times:
            self.advance(t)
            gas = self.reactor.phase
            rows.append([gas.T, gas.P, 1 - self.oxidiser() / (at_start or 1), *gas.X])
        names = ["T", "P", "bound", *(name.upper() for name in self.frozen.species_names)]
        return dict(zip(names, np.array(rows).T, strict=True))


def resolve(case: Case) -> tuple[Array, dict[str, Array]]:
    """Samples a case 5,000 times a decade, to the end of its window."""
    end = min(case.until, case.window[1])
    times = np.r_[0, np.geomspace(1e-9, end, int(5000 * np.log10(end / 1e-9)))]
    return times, Experiment(case).sample(times)


def summit(t: Array, y: Array) -> float | None:
    """The time of the highest value, unless an end of the window is as high."""
    i = int(y.argmax())
    if y[i] - max(y[0], y[-1]) <= 1e-6 * abs(y[i]):
        return None
    a, b, _ = np.polyfit(t[i - 1 : i + 2] / t[i] - 1, y[i - 1 : i + 2] - y[i], 2)
    return float(t[i] * (1 - b / (2 * a)))


def crossing(t: Array, y: Array, level: float, which: int) -> float | None:
    rising = np.flatnonzero((y[:-1] < level) & (y[1:] >= level))
    if len(rising) == 0:
        return None
    i = rising[which]
    return float(np.interp(level, y[i : i + 2], t[i : i + 2]))


def trough(t: Array, y: Array) -> float | None:
    """The lowest point before the highest, or failing that the lowest of all."""
    top = y.argmax() + 1
    return summit(t[:top], -y[:top]) if top > 1 else summit(t, -y)


def start_of(subject: str, signals: dict[str, Array]) -> float:
    """A species at t = 0, or T or P once 0.1% of a stoichiometric mixture's oxygen is bound."""
    if subject not in ("T", "P"):
        return float(signals[subject][0])
    i = max(int(np.argmax(signals["bound"] > 1e-3)), 1)
    return float(np.interp(1e-3, signals["bound"][i - 1 : i + 1], signals[subject][i - 1 : i + 1]))


def crest(t: Array, slope: Array) -> float | None:
    steepest = int(slope.argmax())
    return crossing(t[steepest:], -slope[steepest:], -0.01 * slope.max(), 0)


def delay(case: Case, definition: str, t: Array, signals: dict[str, Array]) -> float | None:
    kind, subject = definition.split(":")
    if max(np.ptp(x) for name, x in signals.items() if name not in ("T", "P", "bound")) < 1e-4:
        return None  # nothing has reacted
    if kind == "rise":
        return crossing(t, signals["T"], case.temperature + float(subject), 0)
    inside, baseline = t >= case.window[0], start_of(subject, signals)
    t, y, slope = t[inside], signals[subject][inside], np.gradient(signals[subject], t)[inside]
    percent, _, of = kind.replace("half-", "50%-").partition("%-")
    if kind == "extrapolated-fall" or of == "start" and float(percent) < 100:
        y, slope = 2 * baseline - y, -slope
    if of == "start":
        return crossing(t, y, baseline * (1 + abs(float(percent) / 100 - 1)), 0)
    if kind.endswith("ppm"):
        return crossing(t, y, float(kind.removesuffix("ppm")) / 1e6, 0)
    if kind == "min":
        return trough(t, y)
    if subject in ("T", "P") and kind.endswith("peak"):
        end = crest(t, slope)
        if kind == "peak" or end is None:
            return end
        return crossing(t[t < end], y[t < end], baseline + float(percent) / 100 * (np.interp(end, t, y) - baseline), -1)
    if kind == "peak":
        return summit(t, y)
    if of == "peak":
        top, level = y.argmax() + 1, y.max() * float(percent) / 100
        return crossing(t[:top], y[:top], level, -1) if slope[-1] * t[-1] < 1e-6 * y.max() else None
    steepest = summit(t, slope)
    if kind == "max-slope" or steepest is None:
        return steepest
    return float(steepest - (np.interp(steepest, t, y) - baseline) / slope.max())


def first_stage(case: Case, t: Array, signals: dict[str, Array]) -> float | None:
    if not case.two_stage:
        return None
    before = (t < case.window[0]) & (t > (0.03 if case.reactor == "machine" else 0))
    return summit(t[before], np.gradient(signals["T"], t)[before])


def text(number: float | None) -> str:
    return "" if number is None else f"{number:.7g}"


def condition(case: Case) -> list[str]:
    return [case.name, case.mechanism, case.reactor, text(case.temperature), text(case.atmospheres * ct.one_atm), case.mixture]


def delay_rows() -> Iterator[list[str]]:
    for case in CASES:
        t, signals = resolve(case)
        first = first_stage(case, t, signals)
        for definition in case.definitions:
            found = delay(case, definition, t, signals)
            status = "ok" if found else "no-event" if case.reacts else "no-ignition"
            yield [*condition(case), text(case.until), definition, text(found), text(first), status]


def trajectory_rows() -> Iterator[list[str]]:
    times = 0.015 * np.arange(1, 5)
    for case in CASES:
        if case.name in ("slow", "after-stroke"):
            signals = Experiment(case).sample(times)
            for row in zip(times, signals["T"], signals["P"], strict=True):
                yield [*condition(case), *map(text, row)]


def write(name: str, header: str, rows: Iterable[Iterable[object]]) -> None:
    with open(HERE / name, "w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows([header.split(","), *rows])


if __name__ == "__main__":
    ct.suppress_thermo_warnings()
    CONDITION = "case,mechanism,reactor,T0,P0,X,"
    write("machine.csv", "t,V", machine().tolist())
    write("delays.csv", CONDITION + "until,definition,delay,first_stage,status", delay_rows())
    write("trajectories.csv", CONDITION + "t,T,P", trajectory_rows())
