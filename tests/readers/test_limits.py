import gzip
import io
import tracemalloc
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from eotdash.errors import InputError
from eotdash.readers import limits

VOTES = "item,source,label\n" + "".join(f"{n // 4},s{n % 4},c{n % 5}\n" for n in range(400))


def zipped(content):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.csv", content)
        archive.writestr("b.csv", content)
    return data.getvalue()


def workbook():
    book = openpyxl.Workbook()
    for line in VOTES.splitlines():
        book.active.append(line.split(","))
    book.save(data := io.BytesIO())
    return data.getvalue()


def saved(array):
    np.save(data := io.BytesIO(), array)
    return data.getvalue()


@pytest.mark.parametrize(
    ("limit", "value", "content"),
    [
        ("MAX_FILE_BYTES", 1000, lambda: VOTES),
        ("MAX_UNPACKED_BYTES", 1000, lambda: gzip.compress(VOTES.encode())),
        ("MAX_UNPACKED_BYTES", 5000, lambda: zipped(VOTES)),
        ("MAX_UNPACKED_BYTES", 20_000, workbook),
        (
            "MAX_UNPACKED_BYTES",
            20_000,
            lambda: pd.DataFrame({"text": "x" * 999, "a": [0, 1] * 99}).to_parquet(),
        ),
        ("MAX_FILES", 1, lambda: zipped(VOTES)),
        ("MAX_CELLS", 1000, lambda: VOTES),
        ("MAX_CELLS", 1000, workbook),
        ("MAX_CELLS", 1000, lambda: saved(np.eye(40))),
        ("MAX_COLUMNS", 2, lambda: VOTES),
        ("MAX_VOTES", 399, lambda: VOTES),
        ("MAX_SOURCES", 3, lambda: VOTES),
        ("MAX_CLASSES", 4, lambda: VOTES),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_past_a_limit_is_refused(limit, value, content, read, monkeypatch):
    assert len(read(content()).votes)
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(limits.LimitError, match="limit of"):
        read(content())


@pytest.mark.parametrize("depth", [40, 100_000])
def test_deep_nesting_is_refused(depth, read):
    with pytest.raises(limits.LimitError, match="nested deeper"):
        read("[" + '{"a":' * depth + "1" + "}" * depth + "]")


def test_a_matrix_is_never_unpickled_or_believed_about_its_size(read):
    with pytest.raises(InputError, match="pickled"):
        read(saved(np.array([[0, None]], dtype=object)))
    header = {"descr": "<i8", "fortran_order": False, "shape": (10**9, 10**3)}
    np.lib.format.write_array_header_1_0(data := io.BytesIO(), header)
    with pytest.raises(limits.LimitError):
        read(data.getvalue())


def test_free_text_is_not_taken_for_classes(read, samples):
    with pytest.raises(InputError, match="free text"):
        read((samples / "label_studio.csv").read_bytes(), label="text")
    with pytest.raises(InputError, match="free text"):
        read(
            "item,source,label\n"
            + "".join(f"{n // 2},s{n % 2},I think it is number {n}\n" for n in range(40))
        )
    answers = ["The answer follows from the text", "The answer does not follow from it"]
    assert len(read(f"item,source,label\n1,ann,{answers[0]}\n1,bob,{answers[1]}\n").votes) == 2


def test_memory_grows_with_the_votes_and_not_with_items_times_sources(read):
    votes = 50_000
    text = "item,source,label\n" + "".join(f"i{n // 5},s{n * 7 % 5000},c{n % 5}\n" for n in range(votes))
    read(VOTES)  # Imports are not the reader's memory.
    tracemalloc.start()
    reading = read(text)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (len(reading.votes), len(reading.votes.sources)) == (votes, 5000)
    assert peak < 500 * votes
