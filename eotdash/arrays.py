"""The kinds of NumPy array that the floors hand to each other. A docstring gives each array's shape.

Shapes use N items, L sources, d classes, K vote columns, G nodes for y and S draws.
"""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Mask = NDArray[np.bool_]
Counts = NDArray[np.integer]
Rows = NDArray[np.integer]
"""Positions among the items, or among the votes."""
Codes = NDArray[np.int32]
"""Positions among the names of `Votes`, or UNKNOWN."""
