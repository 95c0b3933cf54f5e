"""Saves one small table in the ways that NumPy can, for the tests of the .npy reader."""

import numpy as np

NOTE = "it's \\ \"é\"\t温"
COLUMNS = [("id", "u2"), ("T", "f4"), ("P [bar]", "i1"), ("Y_C3H7(1,N)", "f8"), ("Y_O2", "f4"), (NOTE, "U3"), ("wall", "?"),
           ("tag", "S4"), (("a title", "x"), "f4"), ("count", "i8")]
ROWS = [(7, 1000.5, 2, 0.25, 0.75, "a,温", True, b"ab", 0.1, -2**63), (65535, 1200, 1, 0.125, 0.875, "", False, b"", np.nan, 1)]

np.save("little", np.array(ROWS, np.dtype(COLUMNS).newbyteorder("<")))
np.save("big", np.array(ROWS, np.dtype(COLUMNS).newbyteorder(">")))
np.save("aligned", np.array(ROWS, np.dtype(COLUMNS, align=True)))
for version in (1, 2):
    with open(f"version{version}.npy", "wb") as file:
        table = np.array([(1000, 1e5, 1, 2)], [("T", "f8"), ("P", "f8"), ("Y_H2", "f8"), ("é", "i4")])
        np.lib.format.write_array(file, table, version=(version, 0))
