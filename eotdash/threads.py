"""One thread for linear algebra. The products here are small, and idle threads spin against JAX's."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import scipy.linalg  # noqa: F401  It has a BLAS of its own, which must be loaded to be found.
from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Also a decorator."""
    with _controller().limit(limits=1, user_api="blas"):
        yield
