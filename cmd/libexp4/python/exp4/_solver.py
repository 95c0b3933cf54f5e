"""The solver, and the species order of Cantera's objects."""

import ctypes
import os
import warnings
import weakref
from collections.abc import Sequence
from ctypes import byref, c_char_p, c_int64, c_void_p
from typing import Any, Literal, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Systems, broadcast, copy, writable
from ._library import Options, call, call_on_batch, library, offer_nvidia_packages, text
from ._results import Advanced, Delays, DeviceWarning, InputError, MechanismWarning, SystemsFailed

METHODS = ("exp4", "rodas4")
REACTORS = ("pressure", "volume")


class NamedStates(Protocol):
    """States that name their species, as Cantera's SolutionArray and Solution do."""

    @property
    def TPY(self) -> tuple[Any, Any, Any]: ...

    @property
    def species_names(self) -> Sequence[str]: ...


States = tuple[ArrayLike, ArrayLike, ArrayLike] | NamedStates


def choose(option: str, value: str, choices: tuple[str, ...]) -> int:
    if value not in choices:
        raise InputError(f"the {option} {value!r} is not one of {', '.join(choices)}")
    return choices.index(value)


def given_or_zero(option: str, value: float | None) -> float:
    """The library takes a zero for the default."""
    if value == 0:
        raise InputError(f"{option} cannot be 0; None is the default")
    return value or 0


def narrow(option: str, value: int | None) -> int:
    """ctypes would wrap a large number round."""
    number = given_or_zero(option, value)
    if not 0 <= number < 2**31 or number != int(number):
        raise InputError(f"{option} cannot be {value}")
    return int(number)


def free(mechanism: c_void_p, solver: c_void_p) -> None:
    library().exp4_solver_free(solver)
    library().exp4_mechanism_free(mechanism)


class Solver:
    """Integrates the reactors of one mechanism on one device. The options are the command's."""

    species: tuple[str, ...]
    """The names in the mechanism's order, which is that of Y's last axis."""
    device: str
    """What the solver runs on."""
    warnings: tuple[str, ...]
    """The oddities of the mechanism's file, each of which was raised as a MechanismWarning."""
    passed_over: str | None
    """Why the device "auto" did not use the GPU, which was raised as a DeviceWarning."""

    def __init__(
        self,
        mechanism: str | os.PathLike[str],
        *,
        thermo: str | os.PathLike[str] | None = None,
        phase: str | None = None,
        device: str = "auto",
        threads: int | None = None,
        method: Literal["exp4", "rodas4"] = "exp4",
        reactor: Literal["pressure", "volume"] = "pressure",
        isothermal: bool = False,
        rtol: float | None = None,
        atol: float | None = None,
        max_steps: int | None = None,
    ) -> None:
        options = Options(
            ctypes.sizeof(Options), text(device), given_or_zero("rtol", rtol), given_or_zero("atol", atol),
            narrow("max_steps", max_steps), narrow("threads", threads),
            choose("method", method, METHODS), choose("reactor", reactor, REACTORS), bool(isothermal),
        )
        self._mechanism, self._solver = c_void_p(), c_void_p()
        call("exp4_mechanism_open", text(mechanism), text(thermo), text(phase), byref(self._mechanism))
        self._free = weakref.finalize(self, free, self._mechanism, self._solver)
        self._free.atexit = False  # type: ignore[misc, unused-ignore]  # a daemon thread may still be in a call
        offer_nvidia_packages()
        call("exp4_solver_new", self._mechanism, byref(options), byref(self._solver))
        self.species = self._texts("exp4_species_count", "exp4_species_name")
        self.warnings = self._texts("exp4_warning_count", "exp4_warning_text")
        self.device = self._text("exp4_solver_device", self._solver)
        self.passed_over = self._text("exp4_solver_passed_over", self._solver) or None
        for oddity in self.warnings:
            warnings.warn(oddity, MechanismWarning, stacklevel=2)
        if self.passed_over:
            warnings.warn(f"using {self.device}, since no GPU is usable: {self.passed_over}", DeviceWarning, stacklevel=2)

    def close(self) -> None:
        """Releases the device. The end of a with block does so too."""
        self._free()

    def __enter__(self) -> "Solver":  # noqa: PYI034 - Self needs Python 3.11
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> str:
        raise TypeError("a Solver cannot be pickled or copied: make one in each process")

    def species_index(self, name: str) -> int:
        """A name matches in any letter case where that is unambiguous."""
        self._check_open()
        index = c_int64()
        call("exp4_species_index", self._mechanism, text(name), byref(index))
        return index.value

    def advance(self, states: States, dt: float, *, inplace: bool = False, step_sizes: NDArray[Any] | None = None) -> Advanced:
        """Takes every system forward by dt seconds.

        states is (T, P, Y), with the species on Y's last axis, or a Cantera SolutionArray.
        With inplace, the three arrays are updated instead of copied.
        step_sizes, which starts as zeros, carries each system's step size from call to call.
        """
        arrays, order = self._read(states)
        if inplace:
            if not isinstance(states, Sequence):
                raise InputError("inplace needs the arrays (T, P, Y); for a SolutionArray, assign the result's TPY to it")
            arrays = [writable(name, given, full.shape) for name, given, full in zip("TPY", states, arrays, strict=True)]
        systems = Systems(*(arrays if inplace else map(copy, arrays)))
        updates = list(zip(arrays, (systems.T, systems.P, systems.Y), strict=True)) if inplace else []
        if step_sizes is not None:
            sizes = np.require(writable("step_sizes", step_sizes, systems.T.shape), np.float64, ["C", "A"])
            systems.batch.step_sizes = sizes.ctypes.data
            updates.append((step_sizes, sizes))
        failure = self._run("exp4_advance", systems, float(dt))
        for given, used in updates:
            if used is not given:
                given[...] = used
        status, steps, rejected = systems.outcomes
        result = Advanced(status, steps, rejected, systems.T, systems.P, systems.Y if order is None else systems.Y[..., order])
        if failure:
            failure.result = result
            raise failure
        return result

    def ignite(self, states: States, definition: str = "max-slope:T", *, until: float = 10.0) -> Delays:
        """Finds each system's ignition delay, within until seconds. The states are not changed."""
        systems = Systems(*self._read(states)[0])
        status, steps, rejected = systems.outcomes
        result = Delays(status, steps, rejected, np.empty(status.shape), np.empty(status.shape))
        places = result.delay.ctypes.data, result.first_stage.ctypes.data
        if failure := self._run("exp4_ignite", systems, text(definition), float(until), *places):
            failure.result = result
            raise failure
        return result

    def _run(self, function: str, systems: Systems, *arguments: object) -> SystemsFailed | None:
        try:
            call_on_batch(function, self._solver, systems.batch, *arguments)
        except SystemsFailed as failure:
            return failure
        return None

    def _read(self, states: States) -> tuple[list[NDArray[Any]], list[int] | None]:
        """Gives T, P and Y in the mechanism's order, and where each of the caller's species is in it."""
        self._check_open()
        if isinstance(states, Sequence) and len(states) == 3:
            return broadcast(states, len(self.species)), None
        if isinstance(states, Sequence) or not hasattr(states, "species_names"):
            raise InputError("the states must be a tuple (T, P, Y), or a Cantera SolutionArray or Solution")
        names = tuple(states.species_names)
        order = None if names == self.species else self._order(names)
        T, P, Y = broadcast(states.TPY, len(self.species))
        return [T, P, Y if order is None else Y[..., np.argsort(order)]], order

    def _order(self, names: Sequence[str]) -> list[int]:
        order = [self.species_index(name) for name in names]
        if missing := [self.species[k] for k in sorted(set(range(len(self.species))) - set(order))]:
            raise InputError(f"the states lack {len(missing)} of the mechanism's species, such as {', '.join(missing[:5])}")
        if len(order) > len(self.species):
            raise InputError("the states name a species twice")
        return order

    def _check_open(self) -> None:
        if not self._free.alive:
            raise InputError("the solver is closed")

    def _texts(self, counter: str, lister: str) -> tuple[str, ...]:
        count = c_int64()
        call(counter, self._mechanism, byref(count))
        return tuple(self._text(lister, self._mechanism, k) for k in range(count.value))

    @staticmethod
    def _text(function: str, *arguments: object) -> str:
        answer = c_char_p()
        call(function, *arguments, byref(answer))
        return os.fsdecode(answer.value or b"")
