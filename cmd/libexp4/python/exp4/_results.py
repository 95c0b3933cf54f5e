"""What a call returns, raises or warns of."""

import enum
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Counts = NDArray[np.int32]


class Status(enum.IntEnum):
    """How a system ended. NO_IGNITION and NO_EVENT are results without a delay; the others after OK are failures."""

    OK = 0
    NO_IGNITION = 1
    TOO_MANY_STEPS = 2
    STEP_TOO_SMALL = 3
    NOT_FINITE = 4
    NO_EVENT = 5


@dataclass(frozen=True, eq=False)
class Outcomes:
    status: Counts
    steps: Counts
    rejected: Counts


@dataclass(frozen=True, eq=False)
class Advanced(Outcomes):
    """The states after a step, in the shape and the species order of those before it."""

    T: Floats
    P: Floats
    Y: Floats

    @property
    def TPY(self) -> tuple[Floats, Floats, Floats]:
        return self.T, self.P, self.Y


@dataclass(frozen=True, eq=False)
class Delays(Outcomes):
    """Ignition delays in s, with NaN where there is none."""

    delay: Floats
    first_stage: Floats


class MechanismWarning(UserWarning):
    """An oddity of the mechanism's file that has one sensible meaning, and was read as that."""


class DeviceWarning(UserWarning):
    """The device "auto" runs on the CPU, since the machine's GPU is unusable."""


class Error(Exception):
    """Anything that the library reports."""


class InputError(Error, ValueError):
    """A bad file, option or state. No state was changed."""


class SystemsFailed(Error):
    """Some systems failed, and kept their states. The others are done."""

    result: Advanced | Delays
