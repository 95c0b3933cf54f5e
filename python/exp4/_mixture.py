"""Compositions, by moles or by mass."""

from collections.abc import Mapping
from ctypes import c_void_p
from dataclasses import dataclass
from typing import Literal

from numpy.typing import ArrayLike

from ._results import Floats, InputError
from ._tasks import ask, numbers

Gas = str | Mapping[str, float]
"""As "CH4", "air", "CH4:1,O2:2" or {"CH4": 1, "O2": 2}."""


@dataclass(frozen=True, eq=False)
class Moles:
    """Stands for Y in a tuple of states, and says that the amounts are moles: (T, P, Moles("CH4:1,O2:2"))."""

    amounts: Gas | ArrayLike


@dataclass(frozen=True, eq=False)
class Masses:
    """Stands for Y in a tuple of states, and says that the amounts are masses."""

    amounts: Gas | ArrayLike


def spelt(name: str, gas: object) -> str | None:
    """Writes a gas as the command's flags take it."""
    if isinstance(gas, Mapping):
        gas = ",".join(f"{species}:{amount}" for species, amount in gas.items())
    if gas is None or isinstance(gas, str) and gas:
        return gas
    raise InputError(f'{name} must name a gas, as "CH4", "CH4:1,O2:2" or {{"CH4": 1, "O2": 2}} do')


def fractions(mechanism: c_void_p, species: int, basis: Literal["X", "Y"], phi: ArrayLike | None, **gases: object) -> Floats:
    """Gives a mixture on a basis. The gases are X, Y, fuel, oxidizer and diluent."""
    given = {name: gas for name, gas in gases.items() if gas is not None}
    if (phi is None) == ("fuel" in given) or len(given.keys() & {"X", "Y", "fuel"}) != 1:
        raise InputError("give the mixture in one way: by X, or by Y, or by phi with fuel")
    for name in given.keys() & {"X", "Y"}:
        if not isinstance(given[name], str | Mapping):
            if len(given) > 1:
                raise InputError(f"an array {name} is the whole mixture, and takes no oxidizer or diluent")
            return convert(mechanism, species, basis, name, numbers(name, given[name]))
    ratios = numbers("phi", 0 if phi is None else phi)
    reply = ask("mix", mechanism, basis=basis, phi=ratios, **{name: spelt(name, gas) for name, gas in given.items()})
    return reply.numbers("fractions").reshape(*ratios.shape, species)


def convert(mechanism: c_void_p, species: int, basis: str, given: str, amounts: Floats) -> Floats:
    if amounts.shape[-1:] != (species,):
        raise InputError(f"{given} has the shape {amounts.shape}, but its last axis must be the mechanism's {species} species")
    return ask("convert", mechanism, basis=basis, given=given, amounts=amounts).numbers("fractions").reshape(amounts.shape)
