"""The sources of an advance, as users give them and as the library takes them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Memory, Shape, Systems, common_shape, real, spread
from ._mechanism import Mechanism
from ._results import Floats, InputError

SpeciesSources = ArrayLike | Mapping[str, ArrayLike]
"""A source for every species on the last axis, or a mapping from the names of some to theirs."""


class Sources:
    """Those of species and of energy. Either may be None."""

    def __init__(self, mechanism: Mechanism, of_species: SpeciesSources | None, of_energy: ArrayLike | None, memory: Memory) -> None:
        self.shapes: dict[str, Shape] = {}
        """The shape that each argument has for the systems."""
        self._named = isinstance(of_species, Mapping)
        self._species = self._energy = None
        if of_species is not None:
            self._species = by_name(mechanism, of_species) if isinstance(of_species, Mapping) else by_axis(mechanism, memory.real("sources", of_species))
            self.shapes["sources"] = self._species.shape[:-1]
        if of_energy is not None:
            self._energy = memory.real("energy_sources", of_energy)
            self.shapes["energy_sources"] = self._energy.shape

    def attach(self, systems: Systems, order: list[int] | None) -> None:
        """order is that of the states' species, which an array of sources shares."""
        if self._species is not None:
            rows = self._species if self._named or order is None else self._species[..., np.argsort(order)]
            systems.attach("sources", spread(rows, systems.Y.shape))
            systems.batch.sources_stride, systems.batch.sources_species_stride = rows.shape[-1], 1
        if self._energy is not None:
            systems.attach("energy_sources", spread(self._energy, systems.shape))


def by_axis(mechanism: Mechanism, rows: NDArray[Any]) -> NDArray[Any]:
    if rows.shape[-1:] != (len(mechanism.species),):
        raise InputError(f"sources has the shape {rows.shape}, but its last axis must be the mechanism's {len(mechanism.species)} species")
    return rows


def by_name(mechanism: Mechanism, sources: Mapping[str, ArrayLike]) -> Floats:
    given = {mechanism.species_index(name): real(f"the source of {name}", source) for name, source in sources.items()}
    if len(given) < len(sources):
        raise InputError("sources names a species twice")
    shape = common_shape({f"the source of {mechanism.species[k]}": source.shape for k, source in given.items()})
    rows = np.zeros((*shape, len(mechanism.species)))
    for k, source in given.items():
        rows[..., k] = source
    return rows
