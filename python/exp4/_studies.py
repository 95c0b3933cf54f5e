"""The studies, which are methods of Solver. Each takes the solver's reactor, method, tolerances, multipliers and device."""

from __future__ import annotations

import operator
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Systems, copy, real, spread
from ._calls import call_on_batch
from ._findings import Accuracy, Score, Sensitivities, Uncertainties, Validation
from ._library import warn
from ._multipliers import find_reactions
from ._options import curve_points, int32
from ._results import Floats, InputError, Result, StudyWarning, SystemsFailed, checked
from ._states import Given, States
from ._tasks import Argument, Reply, exchange, numbers

if TYPE_CHECKING:
    from ._solver import Solver

Path = str | os.PathLike[str]
NAMED_WARNINGS = 20


def sensitivity(
    self: Solver,
    states: States,
    definition: str = "max-slope:T",
    *,
    until: float = 10.0,
    step: float | None = None,
    of: str | Sequence[str] | None = None,
    at: ArrayLike | None = None,
    tau: ArrayLike | None = None,
    velocity: ArrayLike | None = None,
    temperature_profile: tuple[ArrayLike, ArrayLike] | None = None,
) -> Sensitivities:
    """Finds d ln(result) / d ln(k) for every condition and reaction, by the adjoint.

    of names the results: "ignition_delay" by default, "first_stage_delay", or T, P and fractions, as in ["T", "X_NO"].
    Those are taken at the times in at, at such distances along a plug flow that is entered at velocity, or in the steady
    state of a stirred reactor with the residence time tau. tau and velocity broadcast against the states, and temperature_profile is that of flow.
    A step in ln k, or a solver whose device names a GPU, takes central differences of the ignition delay instead.
    """
    inflow = {name: real(name, values) for name, values in {"tau": tau, "velocity": velocity}.items() if values is not None}
    systems = Systems(*map(copy, Given(self.mechanism, states, None, **{name: values.shape for name, values in inflow.items()}).TPY))
    inflow = {name: copy(spread(values, systems.shape)) for name, values in inflow.items()}
    places = None if at is None else copy(real("at", at))
    if places is not None and places.ndim > 1:
        raise InputError(f"at has the shape {places.shape}, but all conditions share one list")
    listed = of if of is None or isinstance(of, str) else list(of)
    profile = None if temperature_profile is None else curve_points("temperature_profile", "x, T", temperature_profile)
    reply = run(
        self, "sensitivity", systems, definition=definition, until=number("until", until), step=number("step", step),
        of=listed, at=places, temperature_profile=profile, **inflow,
    )
    names, equations = reply.texts("of"), self.mechanism.equations
    of_axis = (len(names),) if len(names) > 1 or isinstance(listed, list) else ()
    shape = (*systems.shape, *of_axis, *(() if places is None else places.shape))
    values = reply.numbers("values").reshape(*shape, len(equations))
    jumps = np.zeros(values.shape, bool)
    jumps.flat[reply.counts("jumps")] = True
    return report(reply, Sensitivities(
        systems.T, systems.P, values, reply.counts("ranking").reshape(values.shape), jumps,
        reply.flags("ignites").reshape(shape), reply.numbers("noise").reshape(shape), reply.counts("failed").reshape(shape), equations,
        reply.numbers("result").reshape(shape), names, places, inflow.get("tau"), inflow.get("velocity"),
    ))


def uncertainty(
    self: Solver,
    states: States,
    definition: str = "max-slope:T",
    *,
    until: float = 10.0,
    factor: float | None = None,
    factors: ArrayLike | Mapping[Any, float] | None = None,
    samples: int | None = None,
    seed: int | None = None,
) -> Uncertainties:
    """Finds the spread of each condition's delay, when 95% of a rate's samples lie between k/F and k·F.

    factors has an F for every reaction, or maps the indices or equations of some to theirs. The others have factor,
    which is 2 by default, or 1 beside factors. There are 1000 samples by default, and the seed is 1.
    """
    systems = read(self, states)
    listed, given = (None, None) if factors is None else list_factors(factors, self.mechanism.equations)
    reply = run(
        self, "uncertainty", systems, definition=definition, until=number("until", until),
        factor=number("factor", factor), listed=listed, factors=given,
        samples=numbers("samples", int32("samples", samples)), seed=None if seed is None else str(operator.index(seed)),
    )
    q025, q16, q50, q84, q975 = (column.reshape(systems.shape) for column in reply.numbers("quantiles").reshape(-1, 5).T)
    failed, no_ignition = (reply.counts(name).reshape(systems.shape) for name in ("failed", "no_ignition"))
    return report(reply, Uncertainties(systems.T, systems.P, q025, q16, q50, q84, q975, failed, no_ignition))


def list_factors(factors: ArrayLike | Mapping[Any, float], equations: tuple[str, ...]) -> tuple[Floats, Floats]:
    """Gives the reactions that have a factor, and their factors."""
    if isinstance(factors, Mapping):
        listed = [(reaction, factor) for key, factor in factors.items() for reaction in find_reactions(key, equations)]
        if not listed or len(dict(listed)) < len(listed):
            raise InputError("factors must list at least one reaction, and none twice")
        reactions, given = (numbers("factors", column) for column in zip(*listed, strict=True))
    else:
        reactions, given = np.arange(len(equations), dtype=np.float64), numbers("factors", factors)
    if given.shape != reactions.shape:
        raise InputError(f"factors has the shape {given.shape}, and not a number for each of {len(reactions)} reactions")
    return reactions, given


def accuracy(self: Solver, states: States, dt: float, *, tolerances: ArrayLike | None = None, reference: States | None = None) -> Accuracy:
    """Measures the error and the cost of advancing the states by dt, at each rtol in tolerances: 1e-3, 1e-4, ... 1e-8 by default.

    reference has the exact states after dt. Without it, they come from a much tighter run.
    """
    systems, given = read(self, states), {}
    if reference is not None:
        exact = read(self, reference)
        if exact.shape != systems.shape:
            raise InputError(f"the reference has the shape {exact.shape}, and the states {systems.shape}")
        given = {"T": exact.T, "P": exact.P, "Y": exact.Y}
    if tolerances is not None:
        given["tolerances"] = numbers("tolerances", tolerances)
    reply = run(self, "accuracy", systems, dt=number("dt", dt), **given)
    counted = {"worst_row", "failed", "steps", "rejected"}
    columns: dict[str, Any] = {f.name: (reply.counts if f.name in counted else reply.numbers)(f.name) for f in fields(Accuracy)}
    return report(reply, Accuracy(**columns))


def validate(
    self: Solver, files: Path | Iterable[Path], definition: str | None = None, *, until: float = 10.0, species: Mapping[str, str] | None = None
) -> Validation:
    """Simulates the ignition experiments of some ChemKED files, which describe the reactor.

    definition replaces that of every point. species maps names in the files to the mechanism's.
    """
    paths = [os.fspath(path) for path in ([files] if isinstance(files, str | os.PathLike) else files)]
    no_states = read(self, (np.empty(0), np.empty(0), np.empty(len(self.species))))
    aliases = [name for pair in (species or {}).items() for name in pair]
    reply = run(self, "validate", no_states, files=paths, definition=definition, until=number("until", until), species=aliases)
    *each, overall = (Score(int(points), int(compared), *logs) for points, compared, *logs in reply.numbers("scores").reshape(-1, 5).tolist())
    columns: dict[str, Any] = {name: np.array(reply.texts(name)) for name in ("file", "status", "ignition")}
    columns |= {"point": reply.counts("point"), "score": overall, "scores": dict(zip(reply.texts("scored"), each, strict=True))}
    columns |= {f.name: reply.numbers(f.name) for f in fields(Validation) if f.name not in columns}
    return report(reply, Validation(**columns))


def read(solver: Solver, states: States) -> Systems:
    return Systems(*map(copy, Given(solver.mechanism, states).TPY))


def number(name: str, value: float | None) -> Floats:
    """The library takes a zero for the default."""
    if value == 0:
        raise InputError(f"{name} must be positive")
    return numbers(name, float(value or 0))


def run(solver: Solver, task: str, systems: Systems, **arguments: Argument) -> Reply:
    solver._check_open()
    total = np.zeros(1, np.int64)  # of the systems, which the task writes once it knows

    def send(*last: object) -> None:
        call_on_batch("exp4_private_call", solver._handle, systems.batch, None, task.encode(), *last, progress=solver.progress, total=total.item)

    return exchange(arguments | {"total": total}, send)


def report(reply: Reply, result: Result) -> Result:
    """Raises a study's warnings, and then its failures."""
    warnings, failures = reply.texts("warning"), reply.texts("failure")
    for warning in warnings[:NAMED_WARNINGS]:
        warn(warning, StudyWarning)
    if len(warnings) > NAMED_WARNINGS:
        warn(f"the study has {len(warnings)} warnings, of which the first {NAMED_WARNINGS} were raised", StudyWarning)
    return checked(result, SystemsFailed(f"some systems failed; the first is {failures[0]}") if failures else None)
