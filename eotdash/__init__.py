"""Find out which of your labelers to trust: `eotdash.fit(frame)`."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from eotdash.agreement_api import Agreement, agreement
    from eotdash.api import InputError, Result, fit
    from eotdash.questions import Results, fit_questions, load

__all__ = ["Agreement", "InputError", "Result", "Results", "agreement", "fit", "fit_questions", "load"]
__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    """On first use, since every module of the package passes through this one."""
    if name in __all__:
        modules = (
            importlib.import_module(f"eotdash.{each}") for each in ("api", "questions", "agreement_api")
        )
        return next(getattr(module, name) for module in modules if hasattr(module, name))
    raise AttributeError(f"module 'eotdash' has no attribute {name!r}")
