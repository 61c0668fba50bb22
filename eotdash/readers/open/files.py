"""Files, packed or not, opened into tables."""

import gzip
import importlib
import io
import pkgutil
import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path, PurePosixPath
from types import ModuleType

from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import limits
from eotdash.readers import open as filetypes
from eotdash.readers.cells import tidy
from eotdash.readers.names import made_distinct
from eotdash.readers.open import delimited
from eotdash.readers.options import GUESS, ReadOptions
from eotdash.readers.table import Table

if sys.version_info >= (3, 14):
    import zipfile
else:  # Only the newer module unpacks zstd.
    from backports.zstd import zipfile

File = tuple[str, bytes]
"""A name, which may have folders in it, and the content."""

INSPECT_MARK = "_journal/start.json"
_TABLE_SUFFIX = re.compile(r".*\.([ct]sv|xls[xmb]?|ods|jsonl?|ndjson|parquet|npy|qrels|eval|zip|gz)", re.I)
_CLUTTER = re.compile(
    r"(^|/)(\.[^./]|~\$|(e?thumbs\.db|desktop\.ini|icon\r|(readme|license)(\.\w+)?)$)"
    r"|\.(jpe?g|png|gif|webp|wav|mp[34]|pdf|docx?|pptx?|html?|py|ipynb|lnk|tmp)$|(?<!annotations)\.xml$",
    re.IGNORECASE,
)


@cache
def modules_in(package: ModuleType, function: str) -> list[ModuleType]:
    """Those of its modules that have this function."""
    found = pkgutil.iter_modules(package.__path__)
    modules = (importlib.import_module(f"{package.__name__}.{module.name}") for module in found)
    return [module for module in modules if hasattr(module, function)]


def about_file(title: str, said: Message | str) -> Message:
    return Message("{title}: {said:s}" if title else "{said:s}", title=title, said=said)


@contextmanager
def about(title: str) -> Iterator[None]:
    """Say which file an error is about."""
    try:
        yield
    except InputError as error:
        error.args = (about_file(title, error.message), *error.args[1:])
        raise


def load(path: Path) -> File:
    with about(path.name or str(path)):
        try:
            limits.check_file_size(path.stat().st_size)
            with path.open("rb") as stream:
                return path.as_posix(), stream.read(limits.MAX_FILE_BYTES + 1)  # A pipe states no size.
        except OSError as error:
            raise InputError(f"{error.strerror}.") from None


def load_all(path: Path) -> list[File]:
    """The file, or the files in the folder."""
    if not path.is_dir():
        return [load(path)]
    inside = [each for each in sorted(path.rglob("*")) if each.is_file()]
    wanted = [each for each in inside if not _CLUTTER.search(each.relative_to(path).as_posix())]
    wanted = wanted or [each for each in inside if each.suffix == ".xml"]
    limits.check_files(len(wanted))
    limits.check_unpacked_size(sum(each.stat().st_size for each in wanted))
    return list(map(load, wanted))


def open_files(files: Sequence[File], options: ReadOptions) -> list[Table]:
    """Beside files that hold tables, those such as a README or a picture are passed over."""
    unpacked: list[File] = []
    room = limits.MAX_UNPACKED_BYTES
    for name, data in dict.fromkeys(files):
        with _opening(name):
            limits.check_file_size(len(data))
            members = _unpack(name, data, room)
        room -= sum(len(content) for _, content in members)
        unpacked += members
    limits.check_files(len(unpacked))
    others = {name for name, _ in unpacked if _CLUTTER.search(PurePosixPath(name).name)}
    unpacked = [file for file in unpacked if file[0] not in others] or unpacked

    tables, problems = [], []
    for (name, data), stem in zip(unpacked, _stems([name for name, _ in unpacked]), strict=True):
        path = PurePosixPath(tidy(name))
        title = path.name if stem == path.stem else f"{stem}/{path.name}"
        try:
            with _opening(name):
                kind = next((m for m in modules_in(filetypes, "accepts") if m.accepts(data)), delimited)
                tables += [replace(t, path=name, file=title, stem=stem) for t in kind.tables(data, options)]
        except InputError as problem:
            if isinstance(problem, limits.LimitError) or _TABLE_SUFFIX.fullmatch(name):
                raise
            problems.append(problem)
    if problems and not tables:
        raise problems[0]
    if problems:
        skipped = Message("Skipped what could not be opened. {why}", why=[p.message for p in problems[:3]])
        tables[0] = replace(tables[0], doubts=(*tables[0].doubts, skipped))
    return tables


def open_side_file(file: File | None) -> Table | None:
    """The largest table in a file of items, known labels, groups or prices."""
    return max(open_files([file], GUESS), key=lambda table: table.size) if file else None


@contextmanager
def _opening(name: str) -> Iterator[None]:
    with about(tidy(PurePosixPath(name).name)):
        try:
            yield
        except InputError:
            raise
        except UnicodeError:
            kind = "Its text is not in one encoding. Save it as UTF-8, or choose the encoding{--encoding}."
            raise InputError(Message(kind)) from None
        # The libraries that unpack zip, XML, Parquet and .npy fail on a damaged file in any number of ways.
        except Exception as error:
            raise InputError("The file is damaged or cut off. Export or download it again.") from error


def _unpack(name: str, data: bytes, room: int) -> list[File]:
    """The files in a .gz or .zip, which may fill `room` bytes. A workbook or a log stays whole."""
    spent = limits.MAX_UNPACKED_BYTES - room
    if data.startswith(b"\x1f\x8b"):
        with gzip.open(io.BytesIO(data)) as stream:
            while stream.read(limits.MEGABYTE):
                limits.check_unpacked_size(spent + stream.tell())
        return [(name.removesuffix(".gz"), gzip.decompress(data))]
    if not data.startswith(b"PK\x03\x04"):
        return [(name, data)]
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        inside = archive.namelist()
        if {"[Content_Types].xml", "mimetype", INSPECT_MARK} & set(inside):
            return [(name, data)]
        if "format.npy" in inside:
            raise InputError("This is a sparse matrix. Save it whole, with np.save(path, L.toarray()).")
        members = [m for m in archive.infolist() if not m.is_dir() and not _CLUTTER.search(m.filename)]
        members = members or [m for m in archive.infolist() if m.filename.endswith(".xml")]
        limits.check_files(len(members))
        limits.check_unpacked_size(spent + sum(member.file_size for member in members))
        if any(member.flag_bits & 1 for member in members):
            raise InputError("The archive has a password. Unpack it first.")
        folder = PurePosixPath(name).stem  # Each source's archive may hold files of the same names.
        return [
            (f"{folder}/{member.filename}", archive.open(member).read(member.file_size)) for member in members
        ]


def _stems(paths: list[str]) -> list[str]:
    """A name for each file: ann.csv is "ann", and so is ann/labels.csv beside bob/labels.csv."""
    stems = [tidy(PurePosixPath(path).stem) or "votes" for path in paths]
    alike = defaultdict(list)
    for position, stem in enumerate(stems):
        alike[stem].append(position)
    for positions in (positions for positions in alike.values() if len(positions) > 1):
        levels = zip(*(PurePosixPath(paths[p]).parent.parts[::-1] for p in positions), strict=False)
        folders = next((level for level in levels if len(set(map(tidy, level)) - {""}) == len(level)), None)
        for position, name in zip(
            positions, folders or made_distinct([stems[p] for p in positions]), strict=True
        ):
            stems[position] = tidy(name)
    return stems
