"""Find out which of your labelers to trust: `eotdash.fit(frame)`."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from eotdash.agreement_api import Agreement, agreement
    from eotdash.api import InputError, Result, fit, load

__all__ = ["Agreement", "InputError", "Result", "agreement", "fit", "load"]
__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    """On first use, since every module of the package passes through this one."""
    if name in __all__:
        module = "agreement_api" if name.lower() == "agreement" else "api"
        return getattr(importlib.import_module(f"eotdash.{module}"), name)
    raise AttributeError(f"module 'eotdash' has no attribute {name!r}")
