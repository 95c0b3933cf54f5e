"""Checks keywords as far as the library cannot be given them. It checks the rest."""

from ctypes import byref, c_double

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import copy, real
from ._library import call
from ._results import Floats, InputError
from ._structs import Rows

METHODS = ("exp4", "rodas4", "rodas5p")
REACTORS = ("pressure", "volume")


def choose(option: str, value: str, choices: tuple[str, ...]) -> int:
    if value not in choices:
        raise InputError(f"the {option} {value!r} is not one of {', '.join(choices)}")
    return choices.index(value)


def choose_reactor(reactor: str | None, driven: bool) -> int:
    if driven and reactor == "pressure":
        raise InputError("the reactor 'pressure' contradicts volume_history and pressure_rise, which set the volume")
    default = "volume" if driven else "pressure"
    return choose("reactor", default if reactor is None else reactor, REACTORS)


def given_or_zero(option: str, value: float | None) -> float:
    """The library takes a zero for the default."""
    if value == 0:
        raise InputError(f"{option} cannot be 0; None is the default")
    return value or 0


def int32(option: str, value: int | None) -> int:
    """ctypes would wrap a large number round."""
    number = given_or_zero(option, value)
    if not 0 <= number < 2**31 or number != int(number):
        raise InputError(f"{option} cannot be {value}")
    return int(number)


def check_wall(heat_loss: float | None, wall_temperature: float | None, isothermal: bool) -> None:
    if wall_temperature is not None and heat_loss is None:
        raise InputError("wall_temperature needs heat_loss, which says how fast the wall takes up heat")
    if isothermal and heat_loss is not None:
        raise InputError("isothermal holds T, and so contradicts heat_loss")


def curve_points(name: str, columns: str, curve: tuple[ArrayLike, ArrayLike]) -> Floats:
    """Gives a row of two columns for each point. A table is refused, since one of two rows could be read either way."""
    if isinstance(curve, tuple) and len(curve) == 2:
        along, values = (real(name, column) for column in curve)
        if along.ndim == 1 and along.shape == values.shape and len(along) >= 2:
            return np.column_stack((along, values)).astype(np.float64)
    raise InputError(f"{name} must be a tuple ({columns}) of two equally long arrays, with at least two points")


def sample_places(name: str, places: ArrayLike | None, end_name: str, end: float | None, every: float | None) -> Floats | None:
    """Gives the times or distances of the rows, or None for a row at each step."""
    if (places is None) == (end is None) or (places is not None and every is not None):
        raise InputError(f"give either the {name}, or {end_name} with or without every")
    if end is None:
        listed = np.atleast_1d(copy(real(name, places)))
        if listed.ndim > 1:
            raise InputError(f"{name} has the shape {listed.shape}, but all systems share one list of them")
        return listed
    if every is None:
        return None
    even = Rows()
    call("exp4_even_times", c_double(float(end)), c_double(float(every)), byref(even))
    return copy(even.columns()[0])
