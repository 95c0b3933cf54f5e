"""Presents NumPy arrays to the library, without a copy where that is allowed."""

import ctypes
import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._dlpack import LEGACY_STREAM
from ._results import Diagnostics, Floats, InputError, StepLog
from ._structs import Batch, Rows

Shape = tuple[int, ...]


def real(name: str, values: object) -> NDArray[Any]:
    """Refuses what NumPy would turn into floats with a loss, such as complex numbers and None."""
    array = np.asarray(values)
    if array.dtype.kind not in "fiu":
        raise InputError(f"{name} holds {array.dtype}, not real numbers")
    return array


def common_shape(shapes: Mapping[str, Shape]) -> Shape:
    """The shape of the systems, given the one that each argument has for them."""
    distinct = set(shapes.values()) - {()}
    try:
        return np.broadcast_shapes(*distinct) if len(distinct) > 1 else next(iter(distinct), ())
    except ValueError:
        listed = ", ".join(f"{shape} in {name}" for name, shape in shapes.items())
        raise InputError(f"the shapes of the systems do not broadcast to one: {listed}") from None


def spread(values: Any, shape: Shape) -> Any:
    """Repeats an array to a shape. A small copy is quicker than a view, and a large one would be made twice."""
    if values.shape == shape:
        return values
    if not isinstance(values, np.ndarray):
        return values._broadcast_to(shape)
    if math.prod(shape) > 4096:
        return np.broadcast_to(values, shape)
    full = np.empty(shape, values.dtype)
    full[...] = values
    return full


def copy(values: NDArray[Any]) -> Floats:
    return values.astype(np.float64, "C")


def dense(values: NDArray[Any], dtype: DTypeLike = np.float64) -> NDArray[Any]:
    """The array itself, or a copy if it has gaps or another type."""
    return values if values.dtype == dtype and values.flags.carray else values.astype(dtype, "C")


def address(values: NDArray[Any]) -> int:
    try:
        return ctypes.addressof(ctypes.c_char.from_buffer(values))  # a third of the time of the general way
    except (TypeError, ValueError):
        return values.ctypes.data


def pointer(values: NDArray[Any]) -> ctypes.c_void_p:
    """An argument for a call. It does not keep the array alive."""
    return ctypes.c_void_p(address(values))


class Memory:
    """Where the arrays of a call are: here in NumPy's, and in DeviceMemory on a GPU."""

    on_device = False

    def real(self, name: str, values: object) -> Any:
        return real(name, values)

    def empty(self, shape: Shape, dtype: DTypeLike = np.float64) -> Any:
        return np.empty(shape, dtype)

    def counts(self, shape: Shape) -> Any:
        """Three arrays of int32."""
        return np.zeros(shape, np.int32), np.zeros(shape, np.int32), np.zeros(shape, np.int32)

    def copy(self, values: Any) -> Any:
        return copy(values)

    def dense(self, values: Any, dtype: DTypeLike = np.float64) -> Any:
        return dense(values, dtype)

    def usable(self, values: Any, rows: Shape) -> Any:
        """The array itself if strides can describe it as such rows, or else a copy."""
        if values.dtype == np.float64 and (flags := values.flags).aligned:
            if flags.c_contiguous:
                return values
            flat = values.reshape(rows)
            if np.may_share_memory(flat, values) and all(stride > 0 and stride % 8 == 0 for stride in flat.strides):
                return values
        return copy(values)

    def strides(self, T: Any, P: Any, Y: Any) -> list[int]:
        """Those of exp4_batch, for usable arrays."""
        count, species = T.size, Y.shape[-1]
        if T.flags.c_contiguous and P.flags.c_contiguous and Y.flags.c_contiguous:
            return [1, 1, species, 1]
        return [stride // 8 for stride in T.reshape(count).strides + P.reshape(count).strides + Y.reshape(count, species).strides]

    def address(self, values: Any) -> int:
        return address(values)

    def pointer(self, values: Any) -> ctypes.c_void_p:
        return ctypes.c_void_p(self.address(values))

    def writable(self, name: str, values: object, shape: Shape) -> Any:
        if not isinstance(values, np.ndarray) or values.dtype.kind != "f" or values.shape != shape:
            raise InputError(f"{name} is updated in place, so it must be a NumPy array of floats with the shape {shape}")
        if not values.flags.writeable:
            raise InputError(f"{name} is read-only, and cannot be updated in place")
        return values

    def broadcast(self, states: Sequence[ArrayLike], species: int, **others: Shape) -> list[NDArray[Any]]:
        """Gives T and P one shape, to which the others broadcast too, and Y that shape and then the species."""
        T, P, Y = self.real("T", states[0]), self.real("P", states[1]), self.real("Y", states[2])
        if Y.shape[-1:] != (species,):
            raise InputError(f"Y has the shape {Y.shape}, but its last axis must be the mechanism's {species} species")
        shape = common_shape({"T": T.shape, "P": P.shape, "Y": Y.shape[:-1], **others})
        return [spread(T, shape), spread(P, shape), spread(Y, (*shape, species))]


HOST = Memory()


class Systems:
    """An exp4_batch, with the arrays that it points to."""

    def __init__(self, T: NDArray[Any], P: NDArray[Any], Y: NDArray[Any], *, memory: Memory = HOST) -> None:
        count, species = T.size, Y.shape[-1]
        self.shape, self.memory = T.shape, memory
        self.T, self.P, self.Y = used = memory.usable(T, (count,)), memory.usable(P, (count,)), memory.usable(Y, (count, species))
        # Each is the caller's array, and the one that the library gets.
        self._arrays = {"T": (T, self.T), "P": (P, self.P), "Y": (Y, self.Y)}
        self.updated: list[NDArray[Any]] = []
        """The arrays that the library both reads and writes."""
        self.batch = Batch(ctypes.sizeof(Batch), count, species, *map(memory.address, used), *memory.strides(*used))
        if memory.on_device:
            self.batch.on_device, self.batch.stream = 1, LEGACY_STREAM

    def attach(self, field: str, values: NDArray[Any], dtype: DTypeLike = np.float64) -> Any:
        """Points a field at an array, or at a dense copy if it has gaps or another type."""
        used = self.memory.dense(values, dtype)
        self._arrays[field] = values, used
        setattr(self.batch, field, self.memory.address(used))
        return used

    def copy_back(self, *fields: str) -> None:
        """Brings the caller's arrays up to date, where the library wrote to a copy."""
        for field, (given, used) in self._arrays.items():
            if used is not given and field in fields:
                given[...] = used


class Reports:
    """Asks the library what became of each system of a batch."""

    def __init__(self, systems: Systems, diagnostics: bool, log: ArrayLike) -> None:
        batch, shape = systems.batch, systems.shape
        self._counts = systems.memory.counts(shape)
        batch.status, batch.steps, batch.rejected = map(systems.memory.address, self._counts)
        self._diagnostics = self._log = None
        if diagnostics:
            self._diagnostics = Diagnostics(*(systems.attach(name, np.empty(shape)) for name in ("element_drift", "energy_drift", "lowest_Y")))
        if log is not False:
            logged = np.asarray(log)
            if logged.dtype != bool or common_shape({"the states": shape, "log": logged.shape}) != shape:
                raise InputError(f"log must be True, False, or an array of those with the shape {shape}")
            systems.attach("logged", spread(logged, shape), np.int32)
            self._log = Rows()
            batch.log = ctypes.addressof(self._log)

    def outcomes(self) -> tuple[Any, Any, Any, Diagnostics | None, StepLog | None]:
        """The fields of Outcomes."""
        log = None
        if self._log is not None:
            system, t, h, err, m, m1, m2, accepted = self._log.columns()
            log = StepLog(system.astype(np.int32), t, h, err, m.astype(np.int32), m1.astype(np.int32), m2.astype(np.int32), accepted > 0)
        return self._counts[0], self._counts[1], self._counts[2], self._diagnostics, log
