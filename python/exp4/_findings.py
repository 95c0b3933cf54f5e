"""What the studies return."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ._results import Columns, Floats, InputError, Table

Integers = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Sensitivities(Table):
    """How some results of each condition respond to each rate.

    T, P, tau and velocity have the conditions' shape. The other arrays then have an axis for a list of names in of,
    one for a list in at, and some one for the reactions.
    """

    T: Floats
    P: Floats
    values: Floats
    """d ln(result) / d ln(k), or NaN where there is none. For a delay, a reaction with a negative value speeds ignition up."""
    ranking: Integers
    """The indices of the reactions by falling magnitude, with those of NaN last."""
    jumps: NDArray[np.bool_]
    """Marks the values that are doubtful, since the delay jumps within the step."""
    ignites: NDArray[np.bool_]
    """Whether there is a result."""
    noise: Floats
    """About the most that integration error adds to a condition's values, or NaN if that is unknown."""
    failed: Integers
    equations: tuple[str, ...] = field(repr=False)
    result: Floats
    """The delay or the quantity itself, or NaN."""
    of: tuple[str, ...]
    at: Floats | None
    tau: Floats | None
    velocity: Floats | None

    def columns(self, top: int | None = None) -> Columns:
        """A row for each condition, result and reaction, counted from 1. top keeps each result's largest, in order of magnitude."""
        if top is not None and top < 1:
            raise InputError(f"top cannot be {top}")
        reactions = np.broadcast_to(np.arange(len(self.equations)), self.values.shape) if top is None else self.ranking[..., :top]
        places, each = 1 if self.at is None else self.at.size, reactions.shape[-1]
        conditions = {"T": self.T, "P": self.P, "tau": self.tau}
        keys: Columns = {name: values.repeat(len(self.of) * places * each) for name, values in conditions.items() if values is not None}
        if len(self.of) * places > 1:
            keys["of"] = np.tile(np.array(self.of, object).repeat(places * each), self.T.size)
            if self.at is not None:
                keys["t" if self.velocity is None else "x"] = np.tile(self.at.repeat(each), self.T.size * len(self.of))
        return keys | {
            "reaction": reactions.reshape(-1) + 1,
            "equation": np.array(self.equations, object)[reactions.reshape(-1)],
            "sensitivity": np.take_along_axis(self.values, reactions, -1).reshape(-1),
        }


@dataclass(frozen=True, eq=False)
class Uncertainties(Table):
    """The delays, in s, at 2.5, 16, 50, 84 and 97.5% of each condition's samples, and the counts of those without one.

    A quantile that lies among the samples without a delay is infinite. Those that failed are left out.
    """

    T: Floats
    P: Floats
    q025: Floats
    q16: Floats
    q50: Floats
    q84: Floats
    q975: Floats
    failed: Integers
    no_ignition: Integers


@dataclass(frozen=True, eq=False)
class Accuracy(Table):
    """The error and the cost of a chemistry step, with an entry for each tolerance. Errors are in units of the solver's own tolerances."""

    rtol: Floats
    atol: Floats
    median_error: Floats
    p99_error: Floats
    worst_error: Floats
    worst_row: Integers
    """Counted from 1, in C order."""
    failed: Integers
    steps: Integers
    rejected: Integers
    mean_m: Floats
    mean_m1: Floats
    mean_m2: Floats
    seconds: Floats


@dataclass(frozen=True)
class Score:
    """The mean, rms and worst of log10(simulated/measured), over the points that could be compared."""

    points: int
    compared: int
    mean: float
    rms: float
    worst: float


@dataclass(frozen=True, eq=False)
class Validation(Table):
    """Experiments beside their simulations, with an entry for each point of each file. A value that is missing is NaN."""

    file: NDArray[np.str_]
    point: Integers
    T: Floats
    P: Floats
    measured: Floats
    simulated: Floats
    status: NDArray[np.str_]
    ignition: NDArray[np.str_]
    T_compressed: Floats
    P_compressed: Floats
    measured_first_stage: Floats
    simulated_first_stage: Floats
    measured_below: Floats
    """How far below the measured delay the truth may lie, or 0 if the file does not say."""
    measured_above: Floats
    score: Score
    """That of all the files together."""
    scores: dict[str, Score]
    """That of each file."""

    def columns(self) -> Columns:
        return {name: values for name, values in vars(self).items() if isinstance(values, np.ndarray)}
