"""Compiled code kept on disk, so that a new process does not compile it again."""

import zlib
from functools import cache
from pathlib import Path

import jax
import pyarrow as pa

MAX_BYTES = 256 * 2**20
_ZSTD, _ZLIB = b"\x28\xb5\x2f\xfd", b"\x78"
"""How an entry starts. JAX packs with the first where Python has it, and else with the second."""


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
                _unpack(entry.read_bytes())
        except (OSError, zlib.error):
            entry.unlink(missing_ok=True)
            used.unlink(missing_ok=True)


def _unpack(entry: bytes) -> None:
    """Raises if the entry is cut short. One that is packed in a way not known here is left to JAX."""
    if entry.startswith(_ZSTD):
        pa.CompressedInputStream(pa.BufferReader(entry), "zstd").read()
    elif entry.startswith(_ZLIB) or len(entry) < len(_ZSTD):
        zlib.decompress(entry)
