"""The solver, and its calls on batches of states."""

import ctypes
import functools
import os
import weakref
from collections.abc import Sequence
from ctypes import byref, c_double, c_int64, c_void_p
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _gradients, _reactors, _studies
from ._arrays import HOST, Memory, Reports, Systems, address, pointer, spread
from ._calls import Caller
from ._device_memory import memory_of
from ._layouts import declare_structs
from ._library import call, call_for_text, library, offer_nvidia_packages, text, warn
from ._mechanism import Mechanism
from ._multipliers import Multipliers, factors
from ._options import METHODS, check_wall, choose, choose_reactor, curve_points, given_or_zero, int32, sample_places
from ._results import Advanced, Delays, DeviceWarning, Floats, InputError, Quantities, SystemsFailed, Trajectories, checked
from ._sources import Sources, SpeciesSources
from ._states import Given, States
from ._structs import Options, Rows


class Solver:
    """Integrates the reactors of one mechanism on one device. The options are the command's.

    Every call takes states, which are (T, P, Y) with the species on Y's last axis, a result, or a Cantera SolutionArray.
    Its multipliers scale the reactions' rates, on top of the solver's own. They are a factor for every reaction on
    the last axis, or a mapping from a reaction's index or equation to its factor, and broadcast against the states.
    A call that integrates keeps a log of its steps with log=True, or of the systems where an array of the systems' shape is True.
    On a GPU, advance, run and the calls for quantities also take PyTorch, CuPy and JAX arrays there, and then give DeviceArrays.
    """

    mechanism: Mechanism
    species: tuple[str, ...]
    """The names in the mechanism's order, which is that of Y's last axis."""
    device: str
    """What the solver runs on."""
    warnings: tuple[str, ...]
    """The oddities of the mechanism's file, each of which was raised as a MechanismWarning."""
    passed_over: str | None
    """Why the device "auto" did not use the GPU, which was raised as a DeviceWarning."""
    progress: bool
    """Whether a long call draws a bar in a terminal or a notebook. It may be changed."""

    def __init__(
        self,
        mechanism: Mechanism | str | os.PathLike[str],
        *,
        thermo: str | os.PathLike[str] | None = None,
        phase: str | None = None,
        device: str = "auto",
        threads: int | None = None,
        method: Literal["exp4", "rodas4", "rodas5p"] = "exp4",
        reactor: Literal["pressure", "volume"] | None = None,
        isothermal: bool = False,
        volume_history: tuple[ArrayLike, ArrayLike] | None = None,
        pressure_rise: float | None = None,
        heat_loss: float | None = None,
        wall_temperature: float | None = None,
        multipliers: Multipliers | None = None,
        rtol: float | None = None,
        atol: float | None = None,
        max_steps: int | None = None,
        diagnostics: bool = False,
        progress: bool = True,
    ) -> None:
        declare_structs()
        check_wall(heat_loss, wall_temperature, isothermal)
        options = Options(
            ctypes.sizeof(Options), text(device), given_or_zero("rtol", rtol), given_or_zero("atol", atol),
            int32("max_steps", max_steps), int32("threads", threads), choose("method", method, METHODS),
            choose_reactor(reactor, volume_history is not None or pressure_rise is not None), bool(isothermal),
            pressure_rise=pressure_rise or 0, diagnostics=bool(diagnostics),
            heat_loss=heat_loss or 0, wall_temperature=given_or_zero("wall_temperature", wall_temperature),
        )
        if not isinstance(mechanism, Mechanism):
            mechanism = Mechanism(mechanism, thermo=thermo, phase=phase)
        elif thermo is not None or phase is not None:
            raise InputError("thermo and phase go with a path; a Mechanism has been read already")
        if volume_history is not None:
            points = curve_points("volume_history", "t, V", volume_history)
            options.volume_history, options.volume_points = address(points), len(points)
        if multipliers is not None:
            common = factors(multipliers, mechanism.equations)
            if common.ndim > 1:
                raise InputError("a Solver's multipliers are for all its systems; give those of each system to a call")
            options.common_factors = address(common)
        self.mechanism, self.species, self.warnings = mechanism, mechanism.species, mechanism.warnings
        self.progress, self._diagnostics = progress, bool(diagnostics)
        self._open(options)

    def _open(self, options: Options) -> None:
        self._handle = c_void_p()
        offer_nvidia_packages()
        call("exp4_solver_new", self.mechanism._handle, byref(options), byref(self._handle))
        self._free = weakref.finalize(self, library().exp4_solver_free, self._handle)
        self._free.atexit = False  # type: ignore[misc, unused-ignore]  # a daemon thread may still be in a call
        self._caller = Caller(self._handle)
        self._describe = functools.lru_cache(functools.partial(describe_quantities, self.mechanism))
        self.device = call_for_text("exp4_solver_device", self._handle)
        self._on_gpu = self.device.startswith("gpu")
        self.passed_over = call_for_text("exp4_solver_passed_over", self._handle) or None
        if self.passed_over:
            warn(f"using {self.device}, since no GPU is usable: {self.passed_over}", DeviceWarning)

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
        return self.mechanism.species_index(name)

    def advance(
        self,
        states: States,
        dt: ArrayLike,
        *,
        inplace: bool = False,
        step_sizes: NDArray[Any] | None = None,
        sources: SpeciesSources | None = None,
        energy_sources: ArrayLike | None = None,
        multipliers: Multipliers | None = None,
        log: ArrayLike = False,
    ) -> Advanced:
        """Takes every system forward by dt seconds. An array of dt broadcasts against the states, and may hold zeros.

        With inplace, the three arrays are updated instead of copied.
        step_sizes, which starts as zeros, carries each system's step size from call to call.
        sources, in 1/s, and energy_sources, in W/kg, force each system at constant rates per kg of its starting mass.
        The former has the species on its last axis, as Y has, or maps the names of some to their sources.
        """
        memory = self._memory(states)
        durations, forcing = memory.real("dt", dt), Sources(self.mechanism, sources, energy_sources, memory)
        given = Given(self.mechanism, states, multipliers, memory, dt=durations.shape, **forcing.shapes)
        if not inplace:
            systems = given.systems([memory.copy(values) for values in given.TPY])
        elif isinstance(states, Sequence):
            systems = given.systems([memory.writable(name, own, full.shape) for name, own, full in zip("TPY", states, given.TPY, strict=True)])
        else:
            raise InputError("inplace needs the arrays (T, P, Y); for a SolutionArray, assign the result's TPY to it")
        systems.updated += systems.T, systems.P, systems.Y
        if step_sizes is not None:
            systems.updated.append(systems.attach("step_sizes", memory.writable("step_sizes", step_sizes, systems.shape)))
        forcing.attach(systems, given.order)
        common = durations.ndim == 0 and isinstance(durations, np.ndarray)
        if not common:
            systems.attach("durations", spread(durations, systems.shape))
        reports = Reports(systems, self._diagnostics, log)
        failure = self._call("exp4_advance", systems, c_double(durations.item() if common else 0))
        systems.copy_back("T", "P", "Y", "step_sizes")
        return checked(Advanced(*reports.outcomes(), systems.T, systems.P, given.reordered(systems.Y), *given.species()), failure)

    def ignite(
        self,
        states: States,
        definition: str = "max-slope:T",
        *,
        until: float = 10.0,
        multipliers: Multipliers | None = None,
        log: ArrayLike = False,
    ) -> Delays:
        """Finds each system's ignition delay, within until seconds. The states are not changed."""
        systems = Given(self.mechanism, states, multipliers).systems()
        reports, delay, first_stage = Reports(systems, self._diagnostics, log), np.empty(systems.shape), np.empty(systems.shape)
        failure = self._call("exp4_ignite", systems, text(definition), c_double(float(until)), pointer(delay), pointer(first_stage))
        return checked(Delays(*reports.outcomes(), delay, first_stage, systems.T.copy(), systems.P.copy()), failure)

    def run(
        self,
        states: States,
        times: ArrayLike | None = None,
        *,
        until: float | None = None,
        every: float | None = None,
        multipliers: Multipliers | None = None,
        log: ArrayLike = False,
    ) -> Trajectories:
        """Follows every system from t = 0, and gives its states at some rising times. The states are not changed.

        In place of times, until and every give 0, the multiples of every, and until.
        With until alone, a single system gets a row for each step.
        """
        t = sample_places("times", times, "until", until, every)
        given = self._given(states, multipliers)
        systems, memory = given.systems(), given.memory
        reports = Reports(systems, self._diagnostics, log)
        if t is None:
            history = Rows()
            failure = self._call("exp4_run", systems, c_double(float(until or 0)), byref(history))
            columns, shape = history.columns(), (*systems.shape, history.count)
            t, T, P, Y = columns[0], columns[1].reshape(shape), columns[2].reshape(shape), columns[3:].T.reshape(*shape, -1)
        else:
            shape = (*systems.shape, len(t))
            T, P, Y = memory.empty(shape), memory.empty(shape), memory.empty((*shape, len(self.species)))
            failure = self._call("exp4_sample", systems, pointer(t), c_int64(len(t)), *map(memory.pointer, (T, P, Y)))
        return checked(Trajectories(*reports.outcomes(), T, P, given.reordered(Y), *given.species(), t), failure)

    def evaluate(self, states: States, columns: str | Sequence[str], *, multipliers: Multipliers | None = None) -> Quantities:
        """Gives the quantities that the command's --columns names, as in "D,X_OH,rop_*". A state of NaN gives NaN."""
        listed = columns if isinstance(columns, str) else ",".join(columns)
        values = self._evaluate(self._given(states, multipliers), listed)
        along = (states._places(), spread(states.T, values.shape[:-1])) if isinstance(states, Trajectories) else None
        return Quantities(values, *self._describe(listed), along)

    def properties(self, states: States) -> Quantities:
        """Gives the density D, the specific enthalpy h, internal energy u and heat capacity cp, and the mean molecular weight W."""
        return self.evaluate(states, "D,h,u,cp,W")

    def production_rates(self, states: States, *, multipliers: Multipliers | None = None) -> Floats:
        """Gives the net production rates in kmol/m³/s, with the species on the last axis."""
        given = self._given(states, multipliers)
        return given.reordered(self._evaluate(given, "wdot_*"))

    def rates_of_progress(self, states: States, *, multipliers: Multipliers | None = None) -> Floats:
        """Gives the net rates of progress in kmol/m³/s, with the reactions on the last axis."""
        return self._evaluate(self._given(states, multipliers), "rop_*")

    def heat_release(self, states: States, *, multipliers: Multipliers | None = None) -> Floats:
        """Gives the rate of heat release in W/m³."""
        return self._evaluate(self._given(states, multipliers), "heat_release")[..., 0]

    def jacobian(self, states: States, *, multipliers: Multipliers | None = None) -> Floats:
        """Gives the analytic Jacobian of the solver's reactor, on the last two axes.

        Entry [i, j] is the derivative of variable i's rate of change by variable j. Variable 0 is T, and k + 1 is Y[k].
        """
        given, size = Given(self.mechanism, states, multipliers), len(self.species) + 1
        systems = given.systems()
        jacobians = np.empty((*systems.shape, size, size))
        self._call("exp4_jacobian", systems, pointer(jacobians))
        if given.order is None:
            return jacobians
        variables = [0, *(k + 1 for k in given.order)]
        return jacobians[..., variables, :][..., variables]

    equilibrate = _reactors.equilibrate
    stir = _reactors.stir
    extinction = _reactors.extinction
    flow = _reactors.flow

    delay_gradients = _gradients.delay_gradients
    state_gradients = _gradients.state_gradients
    sensitivity = _studies.sensitivity
    uncertainty = _studies.uncertainty
    accuracy = _studies.accuracy
    validate = _studies.validate

    def _memory(self, states: States) -> Memory:
        return memory_of(states, self.species) if self._on_gpu else HOST

    def _given(self, states: States, multipliers: Multipliers | None) -> Given:
        """For a call that can leave its states on a GPU."""
        return Given(self.mechanism, states, multipliers, self._memory(states))

    def _evaluate(self, given: Given, columns: str) -> Floats:
        systems, width = given.systems(), len(self._describe(columns)[0])
        values: Floats = given.memory.empty((*systems.shape, width))
        self._call("exp4_evaluate", systems, text(columns), c_int64(width), given.memory.pointer(values))
        return values

    def _call(self, function: str, systems: Systems, *arguments: object) -> SystemsFailed | None:
        self._check_open()
        return self._caller(function, systems, *arguments, progress=self.progress)

    def _check_open(self) -> None:
        if not self._free.alive:
            raise InputError("the solver is closed")


def describe_quantities(mechanism: Mechanism, columns: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Gives their names and their units."""
    count, listed = c_int64(), text(columns)
    call("exp4_quantity_count", mechanism._handle, listed, byref(count))
    names, units = (
        tuple(call_for_text(function, mechanism._handle, listed, c_int64(k)) for k in range(count.value))
        for function in ("exp4_quantity_name", "exp4_quantity_unit")
    )
    return names, units
