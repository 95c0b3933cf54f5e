"""Calls on a batch, which Ctrl-C can end. Python runs no signal handler while its own thread is in C."""

import contextlib
import threading
import time
from collections.abc import Callable
from ctypes import addressof, byref, c_int32, c_int64, c_void_p

from ._arrays import Systems
from ._library import Stopped, call
from ._progress import REDRAW_SECONDS, ProgressBar
from ._results import SystemsFailed
from ._structs import Batch

FEW_SYSTEMS = 1024
BRIEF_SECONDS = 0.01
"""Beside a longer call, the cost of a thread is small."""
PATIENCE_SECONDS = 0.1
"""The longest that a signal waits for its handler."""


class Caller:
    """Makes the calls of one solver. Starting a thread takes longer than a small call, so it does without where it can."""

    def __init__(self, solver: c_void_p) -> None:
        self._solver = solver
        self._brief_counts: dict[str, int | None] = {}
        """The systems in the last call of each function, if that was brief."""

    def __call__(self, name: str, systems: Systems, *arguments: object, progress: bool) -> SystemsFailed | None:
        """Gives the failure of some systems instead of raising it, since the others have results."""
        start, count = time.monotonic(), systems.batch.count
        try:
            if not self._call_here(name, systems, *arguments):
                call_on_batch(name, self._solver, systems.batch, *arguments, progress=progress)
        except SystemsFailed as failure:
            return failure
        finally:
            self._brief_counts[name] = count if time.monotonic() - start < BRIEF_SECONDS else None
        return None

    def _call_here(self, name: str, systems: Systems, *arguments: object) -> bool:
        """Gives False for a call that may be long, and for one that proves so, which it undoes."""
        brief, count = self._brief_counts.get(name), systems.batch.count
        if brief is None or count > (brief if systems.memory.on_device else FEW_SYSTEMS):
            return False
        if systems.memory.on_device:  # a copy to undo it by would cost more than the call
            call(name, self._solver, byref(systems.batch), *arguments)
            return True
        before = [values.copy() for values in systems.updated]
        systems.batch.time_limit = PATIENCE_SECONDS
        try:
            call(name, self._solver, byref(systems.batch), *arguments)
        except Stopped:
            systems.batch.time_limit = 0
            for values, saved in zip(systems.updated, before, strict=True):
                values[...] = saved
            return False
        return True


def call_on_batch(
    name: str, solver: c_void_p, batch: Batch, *arguments: object, progress: bool = False, total: Callable[[], int] | None = None
) -> None:
    """Calls from another thread, while this one waits for signals and draws the progress bar.

    total gives the number of systems, where that is not the batch's.
    """
    stop, finished, done = c_int32(0), c_int64(0), threading.Event()
    batch.stop, batch.finished = addressof(stop), addressof(finished)
    errors: list[Exception] = []

    def work() -> None:
        try:
            if not stop.value:
                call(name, solver, byref(batch), *arguments)
        except Exception as error:  # noqa: BLE001 - raised again by the caller's thread
            errors.append(error)
        finally:
            done.set()

    worker, bar = threading.Thread(target=work, name="exp4"), ProgressBar(batch.count, progress)
    try:
        worker.start()
        while not done.wait(REDRAW_SECONDS):
            bar.total = total() if total else batch.count
            bar.show(finished.value)
    finally:
        stop.value = 1
        # The arrays are the library's until it returns, however often Ctrl-C is pressed.
        while worker.ident is not None and not done.is_set():
            with contextlib.suppress(BaseException):
                done.wait()
        bar.wipe()
    if errors:
        raise errors.pop()
