"""Turns the states and the multipliers of a call into a batch."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import HOST, Memory, Shape, Systems, spread
from ._mechanism import Mechanism
from ._mixture import Masses, Moles
from ._multipliers import Multipliers, factors
from ._results import Floats, InputError, Trajectories


class NamedStates(Protocol):
    """States that name their species, as a result does, and Cantera's SolutionArray and Solution."""

    @property
    def TPY(self) -> tuple[Any, Any, Any]: ...

    @property
    def species_names(self) -> Sequence[str]: ...


States = tuple[ArrayLike, ArrayLike, ArrayLike | Moles | Masses] | NamedStates


class Given:
    """The states of a call, in the mechanism's order and broadcast to one shape with its other arguments."""

    def __init__(self, mechanism: Mechanism, states: States, multipliers: Multipliers | None = None, memory: Memory = HOST, /, **others: Shape) -> None:
        self._mechanism, self.memory = mechanism, memory
        self.order: list[int] | None = None
        """Where each of the caller's species is in the mechanism, if the two orders differ."""
        self._factors = None
        if multipliers is not None:
            self._factors = factors(multipliers, mechanism.equations, memory)
            if isinstance(states, Trajectories) and self._factors.ndim > 1:
                self._factors = self._factors[..., None, :]  # a system keeps its own at all times
            others["multipliers"] = self._factors.shape[:-1]
        self.TPY = memory.broadcast(self._unpack(states), len(mechanism.species), **others)

    def _unpack(self, states: States) -> Sequence[ArrayLike]:
        if isinstance(states, Sequence) and len(states) == 3:
            return states[0], states[1], self._mechanism._composition(states[2])
        if isinstance(states, Sequence) or not hasattr(states, "species_names"):
            raise InputError("the states must be a tuple (T, P, Y), a result, or a Cantera SolutionArray or Solution")
        T, P, Y = states.TPY
        if (names := tuple(states.species_names)) != self._mechanism.species:
            self.order = species_order(self._mechanism, names)
            Y = np.asarray(Y)[..., np.argsort(self.order)]
        return T, P, Y

    def systems(self, TPY: Sequence[NDArray[Any]] | None = None) -> Systems:
        """Makes the batch, of these states or of arrays that stand for them."""
        systems = Systems(*(TPY or self.TPY), memory=self.memory)
        if self._factors is not None:
            reactions = self._factors.shape[-1]
            if self._factors.size == reactions:
                systems.attach("common_factors", self._factors)
            else:
                systems.attach("factors", spread(self._factors, (*systems.shape, reactions)))
        return systems

    def reordered(self, per_species: Floats) -> Floats:
        """Takes the last axis from the mechanism's order to the caller's."""
        return per_species if self.order is None else per_species[..., self.order]

    def species(self) -> tuple[tuple[str, ...], Floats]:
        """The names and the molecular weights, in the caller's order."""
        names = self._mechanism.species
        return names if self.order is None else tuple(names[k] for k in self.order), self.reordered(self._mechanism.molecular_weights)


def species_order(mechanism: Mechanism, names: Sequence[str]) -> list[int]:
    order = [mechanism.species_index(name) for name in names]
    if missing := [mechanism.species[k] for k in sorted(set(range(len(mechanism.species))) - set(order))]:
        raise InputError(f"the states lack {len(missing)} of the mechanism's species, such as {', '.join(missing[:5])}")
    if len(order) > len(mechanism.species):
        raise InputError("the states name a species twice")
    return order
