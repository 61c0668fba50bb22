"""Find out which of your labelers to trust: `eotdash.fit(frame)`."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from eotdash.api.agreement import Agreement, agreement
    from eotdash.api.fitting import fit
    from eotdash.api.questions import Results, fit_questions, load
    from eotdash.api.result import Result
    from eotdash.errors import InputError

__all__ = ["Agreement", "InputError", "Result", "Results", "agreement", "fit", "fit_questions", "load"]
__version__ = "0.3.0"
_DEFINED_IN = {
    "errors": ("InputError",),
    "api.agreement": ("Agreement", "agreement"),
    "api.fitting": ("fit",),
    "api.questions": ("Results", "fit_questions", "load"),
    "api.result": ("Result",),
}


def __getattr__(name: str) -> object:
    """On first use, since every module of the package passes through this one."""
    for module, names in _DEFINED_IN.items():
        if name in names:
            return getattr(importlib.import_module(f"eotdash.{module}"), name)
    raise AttributeError(f"module 'eotdash' has no attribute {name!r}")
