"""The blocks of evidence about an item's true class. Each module here is found by itself, and has `BLOCKS`.

After adding or changing one, run `make prior`.
"""

import importlib
import pkgutil
from functools import cache

from eotdash.calibration.block import Block


@cache
def blocks() -> tuple[Block, ...]:
    modules = pkgutil.iter_modules(__path__, f"{__name__}.")
    return tuple(block for module in modules for block in importlib.import_module(module.name).BLOCKS)
