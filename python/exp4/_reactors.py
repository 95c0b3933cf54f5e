"""Equilibria and open reactors, which are methods of Solver. None changes the states that it is given."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Reports, copy, real, spread
from ._multipliers import Multipliers
from ._options import curve_points, sample_places
from ._results import Equilibria, Floats, Flows, InputError, Status, SteadyStates, SystemsFailed, checked
from ._states import Given, States
from ._studies import number, run
from ._tasks import Argument, Reply

if TYPE_CHECKING:
    from ._solver import Solver

ReachedFields = tuple[Any, Any, Any, Any, Any, Floats, Floats, Floats, tuple[str, ...], Floats]
"""Those of ReachedStates."""


def equilibrate(self: Solver, states: States, hold: Literal["HP", "TP", "UV"] = "HP") -> Equilibria:
    """Finds each system's chemical equilibrium, on the CPU's cores whatever the device."""
    given = Given(self.mechanism, states)
    fields, failure = reach(self, "equilibrate", given, hold=hold)
    result = Equilibria(*fields, copy(given.TPY[0]), copy(given.TPY[1]))
    result.P[result.status != Status.OK] = np.nan
    return checked(result, failure)


def stir(self: Solver, states: States, tau: ArrayLike, *, multipliers: Multipliers | None = None) -> SteadyStates:
    """Finds the stable steady states of stirred reactors that the states feed. The residence times tau broadcast against them.

    That is the burning state if there is one, and otherwise, or with an isothermal solver, the one reached from the inlet gas.
    A reactor that never settles is OSCILLATING.
    """
    times = real("tau", tau)
    given = Given(self.mechanism, states, multipliers, tau=times.shape)
    times = copy(spread(times, given.TPY[0].shape))
    fields, failure = reach(self, "stir", given, tau=times)
    return checked(SteadyStates(*fields, copy(given.TPY[0]), times), failure)


def extinction(self: Solver, states: States, *, multipliers: Multipliers | None = None) -> SteadyStates:
    """Finds the shortest tau at which a stirred reactor that each state feeds burns steadily, and its state there.

    tau is NaN for one that never burns, which is NO_IGNITION, and for one that fades without a turning point, which is NO_EVENT.
    """
    given = Given(self.mechanism, states, multipliers)
    times = np.empty(given.TPY[0].shape)
    fields, failure = reach(self, "extinction", given, out_tau=times)
    return checked(SteadyStates(*fields, copy(given.TPY[0]), times), failure)


def flow(
    self: Solver,
    states: States,
    velocity: ArrayLike,
    distances: ArrayLike | None = None,
    *,
    length: float | None = None,
    every: float | None = None,
    temperature_profile: tuple[ArrayLike, ArrayLike] | None = None,
    multipliers: Multipliers | None = None,
    log: ArrayLike = False,
) -> Flows:
    """Follows plug flows along a tube, and gives their states at some rising distances. The velocity broadcasts against the states.

    In place of distances, length and every give 0, the multiples of every, and length.
    With length alone, a single system gets a row for each step.
    A temperature_profile (x, T) sets T along the tube, linearly between its points and constant outside them.
    """
    x, speeds = sample_places("distances", distances, "length", length, every), real("velocity", velocity)
    given = Given(self.mechanism, states, multipliers, velocity=speeds.shape)
    systems = given.systems([copy(values) for values in given.TPY])
    reports = Reports(systems, self._diagnostics, log)
    tube: dict[str, Argument] = {"velocity": copy(spread(speeds, systems.shape))}
    if temperature_profile is not None:
        tube["temperature_profile"] = curve_points("temperature_profile", "x, T", temperature_profile)
    if x is None:
        reply = run(self, "flow_steps", systems, length=number("length", length), **tube)
        x = reply.numbers("x")
        t, T, P = (reply.numbers(name).reshape(*systems.shape, len(x)) for name in "tTP")
        Y = reply.numbers("Y").reshape(*T.shape, len(self.species))
    elif len(x) == 0:
        raise InputError("distances is empty")
    else:
        t, T, P = (np.empty((*systems.shape, len(x))) for _ in "tTP")
        Y = np.empty((*T.shape, len(self.species)))
        reply = run(self, "flow", systems, x=x, out_t=t, out_T=T, out_P=P, out_Y=Y, **tube)
    return checked(Flows(*reports.outcomes(), T, P, given.reordered(Y), *given.species(), t, x), failure_in(reply))


def reach(solver: Solver, task: str, given: Given, **arguments: Argument) -> tuple[ReachedFields, SystemsFailed | None]:
    """Does a task that takes each system to one state."""
    systems = given.systems([copy(values) for values in given.TPY])
    reports = Reports(systems, diagnostics=False, log=False)
    reply = run(solver, task, systems, **arguments)
    outcomes = reports.outcomes()
    stateless = outcomes[0] != Status.OK
    systems.T[stateless] = systems.Y[stateless] = np.nan
    return (*outcomes, systems.T, systems.P, given.reordered(systems.Y), *given.species()), failure_in(reply)


def failure_in(reply: Reply) -> SystemsFailed | None:
    return next(map(SystemsFailed, reply.texts("failure")), None)
