"""The functions of exp4.h, through ctypes, which releases the GIL for every call."""

import ctypes
import functools
import inspect
import os
import sys
import warnings
from ctypes import c_char_p
from pathlib import Path

from ._results import Error, InputError, SystemsFailed


class Stopped(Error):
    """A call was ended by its flag or its time limit. The package sets both, so users never see this."""


ERRORS: dict[int, type[Error]] = {1: SystemsFailed, 2: InputError, 4: Stopped}


@functools.cache
def library() -> ctypes.CDLL:
    """Loads on first use, so that a process that has only imported exp4 can still fork."""
    loaded = ctypes.CDLL(str(Path(__file__).with_name("libexp4.so")))
    loaded.exp4_last_error.restype = c_char_p
    return loaded


def call(name: str, *arguments: object) -> None:
    """Numbers and addresses must come in their C types: ctypes would pass a Python int as a C int."""
    if code := getattr(library(), name)(*arguments):
        raise ERRORS.get(code, Error)(library().exp4_last_error().decode(errors="replace"))


def call_for_text(name: str, *arguments: object) -> str:
    """Calls a function whose last argument is the place for a text."""
    answer = c_char_p()
    call(name, *arguments, ctypes.byref(answer))
    return os.fsdecode(answer.value or b"")


def warn(message: str, category: type[Warning]) -> None:
    """Lays a warning at the first line outside this package."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


def offer_nvidia_packages() -> None:
    """Tells the library where pip may have put NVRTC."""
    for folder in map(os.path.abspath, sys.path):
        if os.path.isdir(os.path.join(folder, "nvidia")):
            call("exp4_add_site_packages", text(folder))


def text(value: str | os.PathLike[str] | None) -> bytes | None:
    encoded = None if value is None else os.fsencode(value)
    if encoded and b"\0" in encoded:
        raise InputError(f"{value!r} holds a NUL character")
    return encoded
