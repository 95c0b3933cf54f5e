"""Rate multipliers, as users give them and as the library takes them."""

from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import HOST, Memory, common_shape, real
from ._results import Floats, InputError

Multipliers = ArrayLike | Mapping[Any, ArrayLike]
"""A factor for every reaction on the last axis, or a mapping from a reaction's index or equation to its factor."""


def factors(multipliers: Multipliers, equations: Sequence[str], memory: Memory = HOST) -> Floats:
    """Gives a factor for every reaction, on the last axis. Any other axes are those of the systems."""
    if not isinstance(multipliers, Mapping):
        rows: Floats = memory.dense(memory.real("multipliers", multipliers))
        if rows.shape[-1:] != (len(equations),):
            raise InputError(f"multipliers has the shape {rows.shape}, but its last axis must be the mechanism's {len(equations)} reactions")
        return rows
    given = {key: real(f"the multiplier of {key!r}", factor) for key, factor in multipliers.items()}
    shape = common_shape({f"the multiplier of {key!r}": factor.shape for key, factor in given.items()})
    rows = np.ones((*shape, len(equations)))
    scaled: set[int] = set()
    for key, factor in given.items():
        for reaction in find_reactions(key, equations):
            if reaction in scaled:
                raise InputError(f"reaction {reaction}, {equations[reaction]}, has two multipliers")
            scaled.add(reaction)
            rows[..., reaction] = factor
    return rows


def find_reactions(key: object, equations: Sequence[str]) -> list[int]:
    """An equation stands for all its duplicates."""
    if isinstance(key, str):
        wanted = key.replace(" ", "")
        if found := [i for i, equation in enumerate(equations) if equation.replace(" ", "") == wanted]:
            return found
        raise InputError(f"there is no reaction {key!r}; write it as in the mechanism's equations")
    if not isinstance(key, Integral) or not 0 <= int(key) < len(equations):
        raise InputError(f"there is no reaction {key!r}; their indices go from 0 to {len(equations) - 1}")
    return [int(key)]
