import io
import sys
import threading

import pytest

import exp4


class Terminal(io.StringIO):
    def isatty(self):
        return True


class Notebook(io.StringIO):
    pub_thread = None


@pytest.mark.parametrize(("stream", "kind", "wanted", "drawn"), [
    ("stderr", Terminal, True, True),
    ("stdout", Notebook, True, True),
    ("stderr", Terminal, False, False),
    ("stderr", io.StringIO, True, False),
])
def test_a_bar_is_drawn_only_where_someone_wants_to_see_it(h2o2, cells, monkeypatch, stream, kind, wanted, drawn):
    """The call does not return until the bar has been told that every system is done."""
    calls, progress = sys.modules["exp4._calls"], sys.modules["exp4._progress"]
    real_call, real_show, told = calls.call, progress.ProgressBar.show, threading.Event()

    def call(*arguments):
        real_call(*arguments)
        told.wait(60)

    def show(bar, finished):
        real_show(bar, finished)
        if finished == 4:
            told.set()

    screen = kind()
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setattr(sys, stream, screen)
    monkeypatch.setattr(calls, "call", call)
    monkeypatch.setattr(calls, "REDRAW_SECONDS", 0.001)
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(progress.ProgressBar, "show", show)
    with exp4.Solver(h2o2, device="cpu", progress=wanted) as solver:
        solver.advance(cells, 1e-6)
    assert told.is_set()
    if drawn:
        *_, last, wiped, end = screen.getvalue().split("\r")
        assert "100%  4 of 4 systems" in last and wiped == " " * len(last) and end == ""
    else:
        assert screen.getvalue() == ""
