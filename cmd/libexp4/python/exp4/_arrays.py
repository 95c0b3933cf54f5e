"""Presents NumPy arrays to the library, without a copy where that is allowed."""

import ctypes
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._library import Batch
from ._results import Counts, Floats, InputError

Shape = tuple[int, ...]


def broadcast(states: Sequence[ArrayLike], species: int) -> list[NDArray[Any]]:
    """Gives T and P one shape, and Y that shape and then the species."""
    T, P, Y = (np.asarray(values) for values in states)
    for name, values in zip("TPY", (T, P, Y), strict=True):
        if values.dtype.kind not in "fiu":
            raise InputError(f"{name} holds {values.dtype}, not real numbers")
    if Y.shape[-1:] != (species,):
        raise InputError(f"Y has the shape {Y.shape}, but its last axis must be the mechanism's {species} species")
    try:
        shape = np.broadcast_shapes(T.shape, P.shape, Y.shape[:-1])
    except ValueError:
        raise InputError(f"T {T.shape}, P {P.shape} and Y {Y.shape} do not broadcast to one shape of systems") from None
    return [values if values.shape == full else np.broadcast_to(values, full)
            for values, full in ((T, shape), (P, shape), (Y, (*shape, species)))]


def writable(name: str, values: object, shape: Shape) -> NDArray[Any]:
    if not isinstance(values, np.ndarray) or values.dtype.kind != "f" or values.shape != shape:
        raise InputError(f"{name} is updated in place, so it must be a NumPy array of floats with the shape {shape}")
    if not values.flags.writeable:
        raise InputError(f"{name} is read-only, and cannot be updated in place")
    return values


def usable(values: NDArray[Any], rows: Shape) -> Floats:
    """The array itself if strides can describe it as such rows, or else a copy."""
    if values.dtype == np.float64 and values.flags.aligned:
        flat = values.reshape(rows)
        if np.may_share_memory(flat, values) and all(stride > 0 and stride % 8 == 0 for stride in flat.strides):
            return values
    return copy(values)


def copy(values: NDArray[Any]) -> Floats:
    return np.array(values, dtype=np.float64, order="C")


class Systems:
    """An exp4_batch, with the arrays that it points to."""

    def __init__(self, T: NDArray[Any], P: NDArray[Any], Y: NDArray[Any]) -> None:
        count, species = T.size, Y.shape[-1]
        self.T, self.P, self.Y = usable(T, (count,)), usable(P, (count,)), usable(Y, (count, species))
        self.outcomes: list[Counts] = [np.zeros(T.shape, np.int32) for _ in range(3)]
        rows = self.T.reshape(count), self.P.reshape(count), self.Y.reshape(count, species)
        self.batch = Batch(
            ctypes.sizeof(Batch), count, species,
            *(values.ctypes.data for values in rows),
            *(stride // 8 for values in rows for stride in values.strides),
            None, *(values.ctypes.data for values in self.outcomes),
        )
