"""Bytes as text."""

import io

from eotdash.errors import InputError
from eotdash.message import Message


def open_text(data: bytes, encoding: str | None) -> io.TextIOWrapper:
    import chardet

    if encoding is None:
        era = chardet.EncodingEra.MODERN_WEB
        found = chardet.detect(data, encoding_era=era, max_bytes=len(data) + 1, prefer_superset=True)
        encoding = found["encoding"]
    if encoding is None:
        raise InputError("This kind of file can't be read. Save it as CSV, Excel, JSON or Parquet.")
    try:
        return io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
    except LookupError:
        raise InputError(Message("There is no encoding called {name}.", name=encoding)) from None
