"""The tasks of the library's private.h, which take and give named arrays."""

import ctypes
import os
from collections.abc import Callable, Mapping
from ctypes import POINTER, byref, c_char_p, c_int64, c_void_p
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import dense, real
from ._library import call, library, text
from ._results import Floats

Argument = NDArray[Any] | str | list[str] | None


class NamedArray(ctypes.Structure):
    """exp4_private_array."""

    _fields_ = [("name", c_char_p), ("data", c_void_p), ("bytes", c_int64)]


class Reply:
    """The results of a task. An array to which it added nothing is empty."""

    def __init__(self, results: "ctypes._Pointer[NamedArray]") -> None:
        self._arrays: dict[str, bytearray] = {}
        while (array := results[len(self._arrays)]).name:
            self._arrays[array.name.decode()] = bytearray((ctypes.c_char * array.bytes).from_address(array.data))

    def numbers(self, name: str) -> Floats:
        return np.frombuffer(self._arrays.get(name, bytearray()), np.float64)

    def counts(self, name: str) -> NDArray[np.int64]:
        return self.numbers(name).astype(np.int64)

    def flags(self, name: str) -> NDArray[np.bool_]:
        return self.numbers(name).astype(np.bool_)

    def texts(self, name: str) -> tuple[str, ...]:
        return tuple(os.fsdecode(bytes(self._arrays.get(name, b""))).split("\0")[:-1])


def numbers(name: str, values: object) -> Floats:
    return dense(real(name, values))


def encode(value: NDArray[Any] | str | list[str]) -> NDArray[Any]:
    if isinstance(value, np.ndarray):
        return value
    return np.frombuffer(b"".join((text(each) or b"") + b"\0" for each in ([value] if isinstance(value, str) else value)), np.uint8)


def exchange(arguments: Mapping[str, Argument], send: Callable[[object, object], object]) -> Reply:
    """Lets send call the library with the last two arguments of exp4_private_call. An argument of None is left out."""
    arrays = {name: encode(value) for name, value in arguments.items() if value is not None}
    named = [NamedArray(name.encode(), array.ctypes.data, array.nbytes) for name, array in arrays.items()]
    listed, results = (NamedArray * (len(named) + 1))(*named), POINTER(NamedArray)()
    try:
        send(listed, byref(results))
        return Reply(results)
    finally:
        library().exp4_private_free(results)


def ask(task: str, mechanism: c_void_p | None = None, **arguments: Argument) -> Reply:
    """Does a task that is soon over, and needs no solver."""
    return exchange(arguments, lambda *last: call("exp4_private_call", None, None, mechanism, task.encode(), *last))
