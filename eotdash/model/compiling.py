"""The compiler options that suit the model's programs."""

from collections.abc import Callable
from functools import cache
from typing import Generic, ParamSpec, TypeVar

import jax

Arguments = ParamSpec("Arguments")
Output = TypeVar("Output")

# The programs are long chains of small sums. Without XLA's hand-off to YNNPACK, a fit at a middling λ takes
# half the time. Without its newer code generator, a first fit compiles half a second sooner.
_WANTED: dict[str, str | bool] = {
    "xla_cpu_experimental_ynn_fusion_type": "",
    "xla_cpu_use_fusion_emitters": False,
}


def _understood(name: str) -> bool:
    """Whether this JAX knows the option. XLA's come and go between releases."""
    try:
        jax.jit(lambda: 0, compiler_options={name: _WANTED[name]}).lower().compile()
    except jax.errors.JaxRuntimeError:
        return False
    return True


@cache
def _options() -> dict[str, str | bool]:
    return {name: value for name, value in _WANTED.items() if _understood(name)}


class jit(Generic[Arguments, Output]):
    """`jax.jit` with those options. Trying them starts JAX's backend, so that waits for the first use."""

    def __init__(self, function: Callable[Arguments, Output]) -> None:
        self._jitted = cache(lambda: jax.jit(function, compiler_options=_options()))

    def __call__(self, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> Output:
        output: Output = self._jitted()(*arguments, **keywords)
        return output

    def lower(self, *arguments: object) -> jax.stages.Lowered:
        return self._jitted().lower(*arguments)
