"""NumPy's .npy, as Snorkel's label matrix is saved."""

import io
import math

import numpy as np

from eotdash.errors import InputError
from eotdash.readers import limits
from eotdash.readers.options import ReadOptions
from eotdash.readers.table import Table


def accepts(data: bytes) -> bool:
    return data.startswith(b"\x93NUMPY")


def tables(data: bytes, options: ReadOptions) -> list[Table]:
    stream = io.BytesIO(data)
    major, _ = np.lib.format.read_magic(stream)
    read_header = np.lib.format.read_array_header_1_0 if major == 1 else np.lib.format.read_array_header_2_0
    shape, _, dtype = read_header(stream)
    if dtype.hasobject:
        raise InputError("It holds pickled objects, which could run code. Save it with L.astype(int).")
    # The header alone decides how much np.load sets aside.
    limits.check_table(math.prod(shape), 1)
    limits.check_unpacked_size(math.prod(shape) * dtype.itemsize)
    return [Table.from_array(np.load(io.BytesIO(data), allow_pickle=False))]
