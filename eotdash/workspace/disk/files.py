"""JSON and npz files that are either there whole or not at all."""

import io
import json
import os
import secrets
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
from tenacity import retry, retry_if_exception_type, stop_after_delay, wait_exponential

from eotdash.errors import InputError

FORMAT_VERSION = 3

Record = dict[str, Any]
Arrays = dict[str, np.ndarray]

# What json, zipfile, NumPy and our own constructors raise on bytes that we did not write.
DAMAGE = (
    ValueError,
    TypeError,
    LookupError,
    AttributeError,
    ArithmeticError,
    EOFError,
    OSError,
    RuntimeError,
    MemoryError,
    zipfile.BadZipFile,
    zlib.error,
)


# Windows refuses to replace a file while another process reads it, and to open one that is being replaced.
patiently = retry(
    retry=retry_if_exception_type(PermissionError),
    wait=wait_exponential(0.005, max=0.2),
    stop=stop_after_delay(3),
    reraise=True,
)


@patiently
def move(source: Path, target: Path) -> None:
    source.replace(target)


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Write beside `path`, then swap: a kill at any moment leaves the old file or the new one."""
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.part")
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        move(draft, path)
    except OSError as error:
        raise InputError(f"Could not save {path.name} in {path.parent}: {error.strerror}.") from error
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def reading(what: str) -> Iterator[None]:
    """Turn any failure to make sense of saved files into one clear message."""
    try:
        yield
    except InputError:
        raise
    except DAMAGE as error:
        raise InputError(f"{what} is damaged or incomplete, and can't be opened.") from error


def write_json(path: Path, record: Record) -> None:
    with replacing(path) as file:
        file.write(_versioned(record, indent=2))


def _versioned(record: Record, indent: int | None = None) -> bytes:
    return json.dumps({"version": FORMAT_VERSION} | record, indent=indent).encode()


@patiently
def read_json(path: Path) -> Record:
    return parse_json(path.read_bytes())


def parse_json(data: bytes) -> Record:
    record: Record = json.loads(data)
    version = record.pop("version")
    if version > FORMAT_VERSION:
        raise InputError(
            f"This was saved by a newer eotdash (format {version}; this one reads format {FORMAT_VERSION}). "
            "Upgrade eotdash to open it. Nothing was changed."
        )
    return record


def part_files(stem: str, record: Record, arrays: Arrays) -> dict[str, bytes]:
    """A value as the contents of `stem.npz` and `stem.json`."""
    packed = io.BytesIO()
    np.savez_compressed(packed, allow_pickle=False, **arrays)
    return {f"{stem}.npz": packed.getvalue(), f"{stem}.json": _versioned(record)}


def write_parts(stem: Path, record: Record, arrays: Arrays) -> None:
    for name, content in part_files(stem.name, record, arrays).items():
        with replacing(stem.with_name(name)) as file:
            file.write(content)


def part_paths(stem: Path) -> tuple[Path, Path]:
    return stem.with_suffix(".json"), stem.with_suffix(".npz")


def read_parts(record: Path, arrays: Path) -> tuple[Record, Arrays]:
    values = read_json(record)
    with arrays.open("rb") as file, np.load(file, allow_pickle=False) as packed:
        return values, dict(packed)
