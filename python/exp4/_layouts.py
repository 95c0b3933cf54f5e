"""Takes the fields of the structs that grow from the library, so that exp4.h alone declares them."""

import ctypes
import threading
from typing import Any

from ._structs import Batch, Options
from ._tasks import ask

TYPES: dict[str, Any] = {
    "int32": ctypes.c_int32, "int64": ctypes.c_int64, "uint64": ctypes.c_uint64, "float64": ctypes.c_double,
    "ptr": ctypes.c_void_p, "text": ctypes.c_char_p,
}
declaring = threading.Lock()


def declare_structs() -> None:
    """It is not done on import, which must not load the library."""
    if hasattr(Batch, "_fields_"):
        return
    reply = ask("structs")
    with declaring:
        for struct, name in (Options, "options"), (Batch, "batch"):
            if not hasattr(struct, "_fields_"):
                struct._fields_ = [(field, TYPES[kind]) for field, kind in zip(reply.texts(name), reply.texts(f"{name}_types"), strict=True)]
