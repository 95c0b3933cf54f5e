"""Gradients by the adjoint, which are methods of Solver."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import common_shape, copy, real, spread
from ._multipliers import Multipliers
from ._results import Floats, InputError
from ._states import Given, States
from ._studies import report, run
from ._tasks import Argument, numbers

if TYPE_CHECKING:
    from ._solver import Solver

Weights = ArrayLike | Mapping[str, ArrayLike]
"""A weight for every species on the last axis, or a mapping from the names of some to theirs."""


@dataclass(frozen=True, eq=False)
class Gradients:
    """A result of each system, with its derivatives. They are NaN where there are none, and a StudyWarning says why."""

    value: Floats
    by_ln_k: Floats
    """By ln k of each reaction, on the last axis. That is also by ln of its multiplier."""
    by_T: Floats
    by_P: Floats
    by_Y: Floats
    """By each starting mass fraction, on the last axis. Y is divided by its sum, so by_Y·Y is 0."""
    status: NDArray[np.int32]


def delay_gradients(
    self: Solver,
    states: States,
    definition: str = "max-slope:T",
    *,
    until: float = 10.0,
    first_stage: bool = False,
    multipliers: Multipliers | None = None,
) -> Gradients:
    """Finds each system's delay in s, or that of its first stage, with its derivatives by every ln k and by the starting state."""
    given = Given(self.mechanism, states, multipliers)
    stage = numbers("first_stage", float(first_stage))
    return differentiate(self, "delay_gradients", given, definition=definition, until=numbers("until", until), stage=stage)


def state_gradients(
    self: Solver,
    states: States,
    dt: ArrayLike,
    *,
    T: ArrayLike | None = None,
    P: ArrayLike | None = None,
    Y: Weights | None = None,
    X: Weights | None = None,
    multipliers: Multipliers | None = None,
) -> Gradients:
    """Finds a weighted sum of each system's state after dt seconds, with its derivatives by every ln k and by the starting state.

    T, P, Y and X are the weights, as in X={"NO": 1, "NO2": 1}. They and dt broadcast against the states.
    """
    if T is None and P is None and Y is None and X is None:
        raise InputError("give a weight for T, P, Y or X, as in T=1")
    scalars = {name: real(name, 0 if values is None else values) for name, values in {"dt": dt, "T": T, "P": P}.items()}
    named = {name: weights for name, weights in {"Y": Y, "X": X}.items() if weights is not None}
    rows = {name: species_weights(self, name, weights) for name, weights in named.items()}
    shapes = {name: values.shape for name, values in scalars.items()} | {name: values.shape[:-1] for name, values in rows.items()}
    given = Given(self.mechanism, states, multipliers, **{name if name == "dt" else f"the weights of {name}": s for name, s in shapes.items()})
    shape = given.TPY[0].shape
    arrays = {name: copy(spread(values, shape)) for name, values in scalars.items()}
    for name, values in rows.items():
        in_order = values if given.order is None or isinstance(named[name], Mapping) else values[..., np.argsort(given.order)]
        arrays[name] = copy(spread(in_order, (*shape, len(self.species))))
    return differentiate(self, "state_gradients", given, **arrays)


def species_weights(solver: Solver, name: str, weights: Weights) -> Floats:
    count = len(solver.species)
    if not isinstance(weights, Mapping):
        rows = real(name, weights)
        if rows.shape[-1:] != (count,):
            raise InputError(f"the weights of {name} have the shape {rows.shape}, but their last axis must be the mechanism's {count} species")
        return rows
    each = {species: real(species, weight) for species, weight in weights.items()}
    rows = np.zeros((*common_shape({species: weight.shape for species, weight in each.items()}), count))
    for species, weight in each.items():
        rows[..., solver.species_index(species)] += weight
    return rows


def differentiate(solver: Solver, task: str, given: Given, **arguments: Argument) -> Gradients:
    systems = given.systems([copy(values) for values in given.TPY])
    reply, shape = run(solver, task, systems, **arguments), systems.shape
    value, by_T, by_P, status = (reply.numbers(name).reshape(shape) for name in ("value", "by_T", "by_P", "status"))
    by_ln_k = reply.numbers("by_ln_k").reshape(*shape, len(solver.mechanism.equations))
    by_Y = given.reordered(reply.numbers("by_Y").reshape(*shape, len(solver.species)))
    return report(reply, Gradients(value, by_ln_k, by_T, by_P, by_Y, status.astype(np.int32)))
