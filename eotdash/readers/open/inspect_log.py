"""Inspect's .eval: a zip with a file for each sample. It is opened as the same log in JSON would be."""

import io
import json

from eotdash.readers import limits
from eotdash.readers.open.files import INSPECT_MARK, zipfile
from eotdash.readers.options import ReadOptions
from eotdash.readers.table import Table

_KEPT = ("id", "epoch", "input", "target", "scores")
"""A sample's messages and events may be megabytes long."""


def accepts(data: bytes) -> bool:
    return data.startswith(b"PK") and INSPECT_MARK in zipfile.ZipFile(io.BytesIO(data)).namelist()


def tables(data: bytes, options: ReadOptions) -> list[Table]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        # A sample that was run again is in the archive twice, and the later one holds.
        members = {member.filename: member for member in archive.infolist()}
        limits.check_unpacked_size(sum(member.file_size for member in members.values()))
        log = json.loads(archive.read(INSPECT_MARK))
        samples = (
            json.loads(archive.read(each)) for name, each in members.items() if name.startswith("samples/")
        )
        kept = [{name: sample.get(name) for name in _KEPT} for sample in samples]
    return [Table(records=[{"eval": log.get("eval"), "samples": kept}])]
