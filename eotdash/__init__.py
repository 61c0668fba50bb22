"""Find out which of your labelers to trust: `eotdash.fit(frame)`."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from eotdash.api import InputError, Result, fit
    from eotdash.questions import Results, fit_questions, load

__all__ = ["InputError", "Result", "Results", "fit", "fit_questions", "load"]
__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    """On first use, since every module of the package passes through this one."""
    if name in __all__:
        module = "eotdash.api" if name in ("InputError", "Result", "fit") else "eotdash.questions"
        return getattr(importlib.import_module(module), name)
    raise AttributeError(f"module 'eotdash' has no attribute {name!r}")
