"""The structs of exp4.h."""

import ctypes
from ctypes import byref, c_int64, c_void_p

import numpy as np

from ._library import library
from ._results import Floats


class Options(ctypes.Structure):
    """exp4_options. It has its fields once declare_structs has run."""


class Batch(ctypes.Structure):
    """exp4_batch, likewise. Systems.attach fills an optional array's field by its name."""


class Rows(ctypes.Structure):
    """exp4_rows."""

    _fields_ = [("count", c_int64), ("width", c_int64), ("values", c_void_p)]

    def columns(self) -> Floats:
        """A copy, with the rows on the last axis."""
        rows = np.empty((self.count, self.width))
        ctypes.memmove(rows.ctypes.data, self.values, rows.nbytes)
        return rows.T

    def __del__(self) -> None:
        if self.values:
            library().exp4_rows_free(byref(self))
