"""What a call returns, raises or warns of."""

import enum
import importlib
from dataclasses import dataclass, field, fields
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

Floats = NDArray[np.float64]
Counts = NDArray[np.int32]
Columns = dict[str, NDArray[Any]]
Result = TypeVar("Result")
Basis = Literal["mass", "mole"]


class Status(enum.IntEnum):
    """How a system ended. NO_IGNITION and NO_EVENT are results without a delay, and OSCILLATING is one without a state.

    The others after OK are failures.
    """

    OK = 0
    NO_IGNITION = 1
    TOO_MANY_STEPS = 2
    STEP_TOO_SMALL = 3
    NOT_FINITE = 4
    NO_EVENT = 5
    NOT_CONVERGED = 6
    DEPLETED = 7
    OSCILLATING = 8


STATUS_NAMES = np.array([status.name.lower().replace("_", "-") for status in Status])


def flat(values: Any) -> NDArray[Any]:
    """On the host, with one axis."""
    return np.asarray(values).reshape(-1)


class Table:
    """A result that is also a table, with the command's columns. Its rows go through the systems in C order."""

    def columns(self) -> Columns:
        """The table, as an array of one axis under each name."""
        return {each.name: getattr(self, each.name).reshape(-1) for each in fields(self)}  # type: ignore[arg-type]

    def to_pandas(self, **options: Any) -> Any:
        """The table, as a DataFrame. The options are those of columns."""
        return importlib.import_module("pandas").DataFrame(self.columns(**options))


@dataclass(frozen=True, eq=False)
class Diagnostics(Table):
    """How far each system strayed from what it should conserve. energy_drift is NaN where heat or work is exchanged."""

    element_drift: Floats
    energy_drift: Floats
    lowest_Y: Floats


@dataclass(frozen=True, eq=False)
class StepLog(Table):
    """Every attempted step, by system and then in order. Systems count from 1, as in messages and tables."""

    system: Counts
    t: Floats
    h: Floats
    err: Floats
    m: Counts
    m1: Counts
    m2: Counts
    accepted: NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Outcomes(Table):
    """What became of each system."""

    status: Counts
    steps: Counts
    rejected: Counts
    diagnostics: Diagnostics | None
    """From a Solver with diagnostics=True."""
    log: StepLog | None
    """From a call with log=."""

    def columns(self) -> Columns:
        counts = {"status": STATUS_NAMES[flat(self.status)], "steps": flat(self.steps), "rejected": flat(self.rejected)}
        return counts | (self.diagnostics.columns() if self.diagnostics else {})


@dataclass(frozen=True, eq=False)
class ReachedStates(Outcomes):
    """States in the species order of those that were given. They can be the states of another call."""

    T: Floats
    P: Floats
    Y: Floats
    species_names: tuple[str, ...] = field(repr=False)
    molecular_weights: Floats = field(repr=False)

    @property
    def TPY(self) -> tuple[Floats, Floats, Floats]:
        return self.T, self.P, self.Y

    @property
    def X(self) -> Floats:
        """The mole fractions, which are worked out anew on each use."""
        moles = np.asarray(self.Y) / self.molecular_weights
        moles /= moles.sum(axis=-1, keepdims=True)
        return moles

    def _state_columns(self, basis: Basis) -> Columns:
        if basis not in ("mass", "mole"):
            raise InputError(f"the basis {basis!r} is not one of mass, mole")
        letter, fractions = ("Y", np.asarray(self.Y)) if basis == "mass" else ("X", self.X)
        named = {f"{letter}_{name}": fractions[..., k].reshape(-1) for k, name in enumerate(self.species_names)}
        return {"T": flat(self.T), "P": flat(self.P)} | named


@dataclass(frozen=True, eq=False)
class Advanced(ReachedStates):
    """The states after a step, in the shape of those before it."""

    def columns(self, basis: Basis = "mass") -> Columns:
        return self._state_columns(basis) | super().columns()


@dataclass(frozen=True, eq=False)
class Trajectories(ReachedStates):
    """The states at the times t, which are the last axis of T and P. A system that failed has NaN from there on."""

    t: Floats

    def columns(self, basis: Basis = "mass") -> Columns:
        return by_sample(self._places(), self.T, self._state_columns(basis))

    def _places(self) -> Columns:
        return {"t": self.t}


@dataclass(frozen=True, eq=False)
class Flows(Trajectories):
    """The states at the distances x, which are the last axis of T and P. Here t is the time of flight, in the shape of T."""

    x: Floats

    def _places(self) -> Columns:
        return {"x": self.x, "t": self.t}


def by_sample(places: Columns, T: Floats, columns: Columns) -> Columns:
    """Labels the rows of trajectories, and leaves out those that a system did not reach."""
    T = np.asarray(T)
    reached = np.flatnonzero(~np.isnan(T))
    labels: Columns = {"system": reached // T.shape[-1] + 1} if T.ndim > 1 else {}
    labels |= {name: np.broadcast_to(values, T.shape).flat[reached] for name, values in places.items()}
    return labels | (columns if len(reached) == T.size else {name: values[reached] for name, values in columns.items()})


@dataclass(frozen=True, eq=False)
class Equilibria(ReachedStates):
    """States of chemical equilibrium, and the T and P that the systems started at. One that is not OK has NaN."""

    T_in: Floats
    P_in: Floats

    def columns(self, basis: Basis = "mass") -> Columns:
        start = {"T_in": self.T_in.reshape(-1), "P_in": self.P_in.reshape(-1)}
        return start | self._state_columns(basis) | {"status": super().columns()["status"]}


@dataclass(frozen=True, eq=False)
class SteadyStates(ReachedStates):
    """Stirred reactors at the residence times tau, fed at T_in. One that is not OK has NaN for T and Y."""

    T_in: Floats
    tau: Floats

    def columns(self, basis: Basis = "mass") -> Columns:
        inlet = {"T_in": self.T_in.reshape(-1), "P": flat(self.P), "tau": self.tau.reshape(-1)}
        return inlet | self._state_columns(basis) | {"status": super().columns()["status"]}


@dataclass(frozen=True, eq=False)
class Delays(Outcomes):
    """Ignition delays in s, with NaN where there is none, and the T and P that the systems started at."""

    delay: Floats
    first_stage: Floats
    T: Floats
    P: Floats

    def columns(self) -> Columns:
        own = {"T": self.T, "P": self.P, "ignition_delay": self.delay, "first_stage_delay": self.first_stage}
        return {name: values.reshape(-1) for name, values in own.items()} | super().columns()


@dataclass(frozen=True, eq=False)
class Quantities(Table):
    """Functions of the state, on the last axis of values. A name gives one of them, as in quantities["cp"]."""

    values: Floats
    names: tuple[str, ...]
    units: tuple[str, ...]
    _along: tuple[Columns, Floats] | None = field(repr=False)  # the places and T, if the states were trajectories

    def __getitem__(self, name: str) -> Floats:
        if name not in self.names:
            raise KeyError(f"{name!r} is not among the quantities, which begin {', '.join(self.names[:8])}")
        return self.values[..., self.names.index(name)]

    def __contains__(self, name: str) -> bool:
        return name in self.names

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(self.values).astype(dtype, copy=bool(copy))

    def columns(self) -> Columns:
        values = np.asarray(self.values)
        columns = {name: flat(values[..., k]) for k, name in enumerate(self.names)}
        return columns if self._along is None else by_sample(*self._along, columns)


class MechanismWarning(UserWarning):
    """An oddity of the mechanism's file that has one sensible meaning, and was read as that."""


class DeviceWarning(UserWarning):
    """The device "auto" runs on the CPU, since the machine's GPU is unusable."""


class StudyWarning(UserWarning):
    """A study leaves some values empty or doubtful, or had to assume something about an experiment."""


class Error(Exception):
    """Anything that the library reports."""


class InputError(Error, ValueError):
    """A bad file, option or state. No state was changed."""


class SystemsFailed(Error):
    """Some systems failed, and kept their states or have NaN for results. The others are done."""

    result: Any
    """What the call would have returned."""


def checked(result: Result, failure: SystemsFailed | None) -> Result:
    if failure:
        failure.result = result
        raise failure
    return result
