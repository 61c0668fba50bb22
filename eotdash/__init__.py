"""Find out which of your labelers to trust: `eotdash.fit(frame)`."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from eotdash.api.agreement import Agreement, agreement
    from eotdash.api.questions import Results, fit_questions, load
    from eotdash.api.result import InputError, Result, fit

__all__ = ["Agreement", "InputError", "Result", "Results", "agreement", "fit", "fit_questions", "load"]
__version__ = "0.2.0"


def __getattr__(name: str) -> Any:
    """On first use, since every module of the package passes through this one."""
    if name in __all__:
        modules = (
            importlib.import_module(f"eotdash.api.{each}") for each in ("result", "questions", "agreement")
        )
        return next(getattr(module, name) for module in modules if hasattr(module, name))
    raise AttributeError(f"module 'eotdash' has no attribute {name!r}")
