"""A mechanism that has been read, and that any number of solvers can share."""

import os
import weakref
from ctypes import byref, c_int64, c_void_p
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ._library import call, call_for_text, library, text, warn
from ._mixture import Gas, Masses, Moles, fractions
from ._results import Floats, InputError, MechanismWarning
from ._tasks import ask


@dataclass(frozen=True)
class CollisionExcess:
    """The state at which one direction of a reaction is furthest above the collision limit."""

    reaction: int
    """An index into the mechanism's equations."""
    reverse: bool
    ratio: float
    """The rate coefficient over the limit."""
    T: float
    P: float


class Mechanism:
    """The species and reactions of a Cantera YAML, CHEMKIN or OpenFOAM file.

    Where there is no such file, "gri30" and "h2o2" are the built-in mechanisms.
    """

    phase: str
    elements: tuple[str, ...]
    species: tuple[str, ...]
    """The names in the mechanism's order, which is that of Y's last axis."""
    molecular_weights: Floats
    """One for each species, in kg/kmol."""
    equations: tuple[str, ...]
    """One for each reaction, as the file has it."""
    warnings: tuple[str, ...]
    """The oddities of the file, each of which was raised as a MechanismWarning."""

    def __init__(self, path: str | os.PathLike[str], *, thermo: str | os.PathLike[str] | None = None, phase: str | None = None) -> None:
        self._handle = c_void_p()
        call("exp4_mechanism_open", text(path), text(thermo), text(phase), byref(self._handle))
        free = weakref.finalize(self, library().exp4_mechanism_free, self._handle)
        free.atexit = False  # type: ignore[misc, unused-ignore]  # a daemon thread may still be in a call
        described = ask("describe", self._handle)
        (self.phase,), self.elements = described.texts("phase"), described.texts("elements")
        self.species = self._texts("exp4_species_count", "exp4_species_name")
        self.equations = self._texts("exp4_reaction_count", "exp4_reaction_equation")
        self.warnings = self._texts("exp4_warning_count", "exp4_warning_text")
        self.molecular_weights = np.empty(len(self.species))
        call("exp4_molecular_weights", self._handle, self.molecular_weights.ctypes)
        self.molecular_weights.flags.writeable = False
        for warning in self.warnings:
            warn(warning, MechanismWarning)

    def __repr__(self) -> str:
        return f"<exp4.Mechanism of {len(self.species)} species and {len(self.equations)} reactions>"

    def __reduce__(self) -> str:
        raise TypeError("a Mechanism cannot be pickled or copied: read one in each process")

    def species_index(self, name: str) -> int:
        """A name matches in any letter case where that is unambiguous."""
        index = c_int64()
        call("exp4_species_index", self._handle, text(name), byref(index))
        return index.value

    def mass_fractions(
        self,
        *,
        X: Gas | ArrayLike | None = None,
        Y: Gas | ArrayLike | None = None,
        phi: ArrayLike | None = None,
        fuel: Gas | None = None,
        oxidizer: Gas | None = None,
        diluent: Gas | None = None,
    ) -> Floats:
        """Gives the mass fractions of a mixture, with the species on the last axis.

        X gives it by moles and Y by mass, as "CH4:1,O2:2", as a dict, or as an array with the species on its last axis.
        Or else phi, a number or an array, blends a fuel with an oxidizer, which is air by default. Both are by moles.
        A diluent is a gas with its share of all the moles, as in "AR:0.9".
        """
        return fractions(self._handle, len(self.species), "Y", phi, X=X, Y=Y, fuel=fuel, oxidizer=oxidizer, diluent=diluent)

    def mole_fractions(
        self,
        *,
        X: Gas | ArrayLike | None = None,
        Y: Gas | ArrayLike | None = None,
        phi: ArrayLike | None = None,
        fuel: Gas | None = None,
        oxidizer: Gas | None = None,
        diluent: Gas | None = None,
    ) -> Floats:
        """Gives the mole fractions of a mixture, which is described as for mass_fractions."""
        return fractions(self._handle, len(self.species), "X", phi, X=X, Y=Y, fuel=fuel, oxidizer=oxidizer, diluent=diluent)

    def net_coefficients(self, species: str) -> Floats:
        """Gives the moles of a species that each reaction makes, less those that it consumes."""
        return ask("net_coefficients", self._handle, species=species).numbers("coefficients")

    def collision_excesses(self) -> list[CollisionExcess]:
        """Lists the bimolecular rates that exceed the collision limit, from 300 to 2,500 K at 1 and 100 atm."""
        reply = ask("collision_excesses", self._handle)
        columns = reply.counts("reaction"), reply.flags("reverse"), *map(reply.numbers, ("ratio", "T", "P"))
        return [CollisionExcess(*row) for row in zip(*(column.tolist() for column in columns), strict=True)]

    def _composition(self, given: ArrayLike | Moles | Masses) -> ArrayLike:
        """Gives the mass fractions that the last of a tuple of states stands for."""
        if isinstance(given, Moles):
            return self.mass_fractions(X=given.amounts)
        if isinstance(given, Masses):
            return self.mass_fractions(Y=given.amounts)
        if isinstance(given, str | dict):
            raise InputError(f"say whether the composition is by moles or by mass, with exp4.Moles({given!r}) or exp4.Masses({given!r})")
        return given

    def _texts(self, counter: str, lister: str) -> tuple[str, ...]:
        count = c_int64()
        call(counter, self._handle, byref(count))
        return tuple(call_for_text(lister, self._handle, c_int64(k)) for k in range(count.value))
