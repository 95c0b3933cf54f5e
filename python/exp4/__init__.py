"""Integrates batches of chemical reactors on a GPU or on the CPU. Units are SI.

    with exp4.Solver("gri30.yaml") as solver:
        T, P, Y = solver.advance((T, P, Y), 1e-6).TPY
"""

from ._device_array import DeviceArray
from ._devices import Device, devices
from ._findings import Accuracy, Score, Sensitivities, Uncertainties, Validation
from ._gradients import Gradients
from ._mechanism import CollisionExcess, Mechanism
from ._mixture import Masses, Moles
from ._results import (
    Advanced,
    Delays,
    DeviceWarning,
    Diagnostics,
    Equilibria,
    Error,
    Flows,
    InputError,
    MechanismWarning,
    Quantities,
    Status,
    SteadyStates,
    StepLog,
    StudyWarning,
    SystemsFailed,
    Trajectories,
)
from ._solver import Solver
from ._version import __version__

__all__ = [
    "Accuracy",
    "Advanced",
    "CollisionExcess",
    "Delays",
    "Device",
    "DeviceArray",
    "DeviceWarning",
    "Diagnostics",
    "Equilibria",
    "Error",
    "Flows",
    "Gradients",
    "InputError",
    "Masses",
    "Mechanism",
    "MechanismWarning",
    "Moles",
    "Quantities",
    "Score",
    "Sensitivities",
    "Solver",
    "Status",
    "SteadyStates",
    "StepLog",
    "StudyWarning",
    "SystemsFailed",
    "Trajectories",
    "Uncertainties",
    "Validation",
    "__version__",
    "devices",
]
