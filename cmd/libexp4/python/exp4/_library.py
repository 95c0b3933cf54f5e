"""exp4.h, through ctypes, which releases the GIL for every call."""

import contextlib
import ctypes
import functools
import os
import sys
import threading
from ctypes import c_char_p, c_double, c_int32, c_int64, c_void_p
from pathlib import Path

from ._results import Error, InputError, SystemsFailed

ERRORS: dict[int, type[Error]] = {1: SystemsFailed, 2: InputError}


def fields(kind: type, names: str) -> list[tuple[str, type]]:
    return [(name, kind) for name in names.split()]


class Options(ctypes.Structure):
    _fields_ = [
        *fields(c_int64, "size"),
        *fields(c_char_p, "device"),
        *fields(c_double, "rtol atol"),
        *fields(c_int64, "max_steps"),
        *fields(c_int32, "threads method reactor isothermal"),
    ]


class Batch(ctypes.Structure):
    _fields_ = [
        *fields(c_int64, "size count species"),
        *fields(c_void_p, "T P Y"),
        *fields(c_int64, "T_stride P_stride Y_stride Y_species_stride"),
        *fields(c_void_p, "step_sizes status steps rejected stop"),
    ]


ARGUMENTS: dict[str, list[type]] = {
    "exp4_mechanism_open": [c_char_p, c_char_p, c_char_p, c_void_p],
    "exp4_mechanism_free": [c_void_p],
    "exp4_species_count": [c_void_p, c_void_p],
    "exp4_species_name": [c_void_p, c_int64, c_void_p],
    "exp4_species_index": [c_void_p, c_char_p, c_void_p],
    "exp4_warning_count": [c_void_p, c_void_p],
    "exp4_warning_text": [c_void_p, c_int64, c_void_p],
    "exp4_add_site_packages": [c_char_p],
    "exp4_solver_new": [c_void_p, c_void_p, c_void_p],
    "exp4_solver_free": [c_void_p],
    "exp4_solver_device": [c_void_p, c_void_p],
    "exp4_solver_passed_over": [c_void_p, c_void_p],
    "exp4_advance": [c_void_p, c_void_p, c_double],
    "exp4_ignite": [c_void_p, c_void_p, c_char_p, c_double, c_void_p, c_void_p],
}


@functools.cache
def library() -> ctypes.CDLL:
    """Loads on first use, so that a process that has only imported exp4 can still fork."""
    loaded = ctypes.CDLL(str(Path(__file__).with_name("libexp4.so")))
    for name, arguments in ARGUMENTS.items():
        getattr(loaded, name).argtypes = arguments
    loaded.exp4_last_error.restype = c_char_p
    return loaded


def call(name: str, *arguments: object) -> None:
    if code := getattr(library(), name)(*arguments):
        raise ERRORS.get(code, Error)(library().exp4_last_error().decode(errors="replace"))


def offer_nvidia_packages() -> None:
    """Tells the library where pip may have put NVRTC."""
    for folder in map(os.path.abspath, sys.path):
        if os.path.isdir(os.path.join(folder, "nvidia")):
            call("exp4_add_site_packages", text(folder))


def call_on_batch(name: str, solver: c_void_p, batch: Batch, *arguments: object) -> None:
    """Calls from another thread, since Python runs no signal handler while its own is in C."""
    stop, done = c_int32(0), threading.Event()
    batch.stop = ctypes.addressof(stop)
    errors: list[Exception] = []

    def work() -> None:
        try:
            if not stop.value:
                call(name, solver, ctypes.byref(batch), *arguments)
        except Exception as error:  # noqa: BLE001 - raised again by the caller's thread
            errors.append(error)
        finally:
            done.set()

    worker = threading.Thread(target=work, name="exp4")
    try:
        worker.start()
        done.wait()
    finally:
        stop.value = 1
        # The arrays are the library's until it returns, however often Ctrl-C is pressed.
        while worker.ident is not None and not done.is_set():
            with contextlib.suppress(BaseException):
                done.wait()
    if errors:
        raise errors.pop()


def text(value: str | os.PathLike[str] | None) -> bytes | None:
    encoded = None if value is None else os.fsencode(value)
    if encoded and b"\0" in encoded:
        raise InputError(f"{value!r} holds a NUL character")
    return encoded
