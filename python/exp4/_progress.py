"""The progress bar of a long call."""

import shutil
import sys
import time
from typing import TextIO

QUIET_SECONDS = 1.0
REDRAW_SECONDS = 0.2


def display() -> TextIO | None:
    """The stream on which a person would see a bar. A notebook shows standard error as a warning."""
    if hasattr(sys.stdout, "pub_thread"):  # Jupyter's kernel
        return sys.stdout
    return sys.stderr if sys.stderr and sys.stderr.isatty() else None


def clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))


class ProgressBar:
    """Shows nothing until a call has proved long, and wipes itself at the end."""

    def __init__(self, total: int, wanted: bool) -> None:
        self.total, self._stream = total, display() if wanted else None
        self._start, self._width = time.monotonic(), 0

    def show(self, finished: int) -> None:
        seconds = time.monotonic() - self._start
        if self._stream is None or seconds < QUIET_SECONDS:
            return
        share = min(finished / max(self.total, 1), 1)
        line = f"[{'#' * int(20 * share):-<20}] {share:4.0%}  {finished:,} of {self.total:,} systems, {clock(seconds)}"
        if share > 0:
            line += f", {clock(seconds / share - seconds)} left"
        line = line[: shutil.get_terminal_size().columns - 1].ljust(self._width)
        self._width = len(line)
        print(f"\r{line}", end="", file=self._stream, flush=True)

    def wipe(self) -> None:
        if self._width:
            print(f"\r{' ' * self._width}\r", end="", file=self._stream, flush=True)
