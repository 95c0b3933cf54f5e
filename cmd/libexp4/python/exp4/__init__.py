"""Integrates batches of chemical reactors on a GPU or on the CPU. Units are SI.

    with exp4.Solver("gri30.yaml") as solver:
        T, P, Y = solver.advance((T, P, Y), 1e-6).TPY
"""

from ._results import Advanced, Delays, DeviceWarning, Error, InputError, MechanismWarning, Status, SystemsFailed
from ._solver import Solver

__all__ = ["Advanced", "Delays", "DeviceWarning", "Error", "InputError", "MechanismWarning", "Solver", "Status", "SystemsFailed"]
