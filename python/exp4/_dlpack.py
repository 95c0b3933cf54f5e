"""DLPack, the protocol by which array libraries lend each other their memory."""

import ctypes
from ctypes import POINTER, c_char_p, c_int32, c_int64, c_uint8, c_uint16, c_uint64, c_void_p, py_object

CUDA, CUDA_MANAGED = 2, 13
LEGACY_STREAM = 1
"""A lender makes this stream wait for its own, and exp4 then works on it."""
KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex", 6: "bool"}


class Tensor(ctypes.Structure):
    """DLTensor. Its strides count elements, and are NULL for C's order."""

    _fields_ = [
        ("data", c_void_p), ("device_type", c_int32), ("device_id", c_int32), ("ndim", c_int32),
        ("code", c_uint8), ("bits", c_uint8), ("lanes", c_uint16),
        ("shape", POINTER(c_int64)), ("strides", POINTER(c_int64)), ("byte_offset", c_uint64),
    ]


# A prototype of its own, since other packages set the types of ctypes.pythonapi's functions.
capsule_pointer = ctypes.PYFUNCTYPE(c_void_p, py_object, c_char_p)(("PyCapsule_GetPointer", ctypes.pythonapi))


def tensor_in(capsule: object) -> Tensor:
    """The capsule stays the owner, and gives the memory back when it is dropped."""
    return Tensor.from_address(capsule_pointer(capsule, b"dltensor"))


def gpu_of(values: object) -> int | None:
    """The number of the GPU that holds an array, or None for anything else."""
    if where := getattr(values, "__dlpack_device__", None):
        kind, number = where()
        if kind in (CUDA, CUDA_MANAGED):
            return int(number)
    return None
