"""What reading refuses, set well above what people really bring."""

from eotdash.errors import InputError
from eotdash.message import Message

MEGABYTE = 2**20
MAX_FILE_BYTES = 500 * MEGABYTE
MAX_UNPACKED_BYTES = 1000 * MEGABYTE
MAX_FILES = 5_000
MAX_NESTING = 32
MAX_CELLS = 100_000_000
MAX_VOTES = 10_000_000
MAX_SOURCES = 20_000
MAX_COLUMNS = MAX_SOURCES + 100
MAX_CLASSES = 200
MAX_QUESTIONS = 500

_SPLIT = "Leave out the columns that you don't need, or read a sample of the items."


class LimitError(InputError):
    """Never a reason to skip one sheet and go on with the others."""


def check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise LimitError(f"The file is larger than the limit of {MAX_FILE_BYTES // MEGABYTE} MB. {_SPLIT}")


def check_unpacked_size(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise LimitError(
            f"It unpacks to more than the limit of {MAX_UNPACKED_BYTES // MEGABYTE:,} MB. {_SPLIT}"
        )


def check_files(count: int) -> None:
    if count > MAX_FILES:
        raise LimitError(f"There are more than the limit of {MAX_FILES:,} files. Join them into a few.")


def check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise LimitError(f"It is nested deeper than the limit of {MAX_NESTING} levels. Export it as a table.")


def check_table(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS or rows * max(columns, 1) > MAX_CELLS:
        raise LimitError(
            f"The table is larger than the limit of {MAX_CELLS:,} cells or {MAX_COLUMNS:,} columns. "
            "Save it with one row per vote: item, source, label."
        )


def check_votes(count: int) -> None:
    if count > MAX_VOTES:
        raise LimitError(
            f"There are {count:,} votes, over the limit of {MAX_VOTES:,}. Read a sample of the items."
        )


def check_sources(count: int) -> None:
    if count > MAX_SOURCES:
        kind = (
            "There are {count} sources, over the limit of {limit}. "
            "Check the source column{--source}, or leave out the sources with the fewest votes."
        )
        raise LimitError(Message(kind, count=count, limit=MAX_SOURCES))


def check_questions(count: int) -> None:
    if count > MAX_QUESTIONS:
        kind = (
            "There are {count} questions, over the limit of {limit}. Check their column{--question-column}."
        )
        raise LimitError(Message(kind, count=count, limit=MAX_QUESTIONS))


def check_classes(count: int) -> None:
    if count > MAX_CLASSES:
        kind = (
            "There are {count} classes, over the limit of {limit}. "
            "Check the column of votes{--label}, or merge the rare classes."
        )
        raise LimitError(Message(kind, count=count, limit=MAX_CLASSES))
