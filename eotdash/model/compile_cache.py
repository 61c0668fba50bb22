"""Compiled code kept on disk, so that a new process does not compile it again."""

from functools import cache
from pathlib import Path

import jax
from jax._src.compilation_cache import decompress_executable

MAX_BYTES = 256 * 2**20


@cache
def use_folder(path: Path) -> None:
    _drop_damaged(path)
    jax.config.update("jax_compilation_cache_dir", str(path))
    jax.config.update("jax_compilation_cache_max_size", MAX_BYTES)
    jax.config.update("jax_persistent_cache_min_compile_time_secs", 0.1)


def _drop_damaged(folder: Path) -> None:
    """JAX never replaces an entry that a kill cut short, and stops caching at one with no time of use."""
    stamp = folder / "checked"
    checked = stamp.stat().st_mtime if stamp.exists() else 0
    stamp.touch()
    for entry in folder.glob("*-cache"):
        used = entry.with_name(entry.name.removesuffix("cache") + "atime")
        try:
            used.stat()
            if entry.stat().st_mtime >= checked:
                decompress_executable(entry.read_bytes())
        except Exception:  # Each of the compressors that JAX may pick has its own.
            entry.unlink(missing_ok=True)
            used.unlink(missing_ok=True)
