"""The compiler options that suit the model's programs."""

from collections.abc import Callable
from functools import cache
from typing import Any

import jax

# The programs are long chains of small sums. Without XLA's hand-off to YNNPACK, a fit at a middling λ takes
# half the time. Without its newer code generator, a first fit compiles half a second sooner.
_WANTED: dict[str, Any] = {"xla_cpu_experimental_ynn_fusion_type": "", "xla_cpu_use_fusion_emitters": False}


def _understood(name: str) -> bool:
    """Whether this JAX knows the option. XLA's come and go between releases."""
    try:
        jax.jit(lambda: 0, compiler_options={name: _WANTED[name]}).lower().compile()
    except jax.errors.JaxRuntimeError:
        return False
    return True


@cache
def _options() -> dict[str, Any]:
    return {name: value for name, value in _WANTED.items() if _understood(name)}


class jit:
    """`jax.jit` with those options. Trying them starts JAX's backend, so that waits for the first use."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._jitted = cache(lambda: jax.jit(function, compiler_options=_options()))

    def __call__(self, *arguments: Any) -> Any:
        return self._jitted()(*arguments)

    def lower(self, *arguments: Any) -> jax.stages.Lowered:
        return self._jitted().lower(*arguments)
