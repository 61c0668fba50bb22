import csv
import io

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eotdash.readers.options import ReadOptions
from eotdash.reports.tables import csv_bytes
from tests.reading import read_files


def cells(frame):
    return list(csv.reader(io.StringIO(csv_bytes(frame).decode(), newline="")))


@pytest.mark.parametrize("dtype", ["str", object, "category"])
@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", "\r=1", "-1\n=2", "＝1"])
def test_a_formula_becomes_text(text, dtype):
    frame = pd.DataFrame({text: pd.Series([text, "plain", None], dtype=dtype), "n": [-1.5, 2, 3]})
    assert cells(frame) == [[f"'{text}", "n"], [f"'{text}", "-1.5"], ["plain", "2"], ["", "3"]]
    assert frame[text][0] == text


@pytest.mark.parametrize("name", ["-1", "+1", "-0.5", "-1e-3", "+", "--", "007", "None", "a=b", "é, ü"])
def test_ordinary_class_names_stay_as_they_are(name):
    assert cells(pd.DataFrame({"label": [name]}))[1] == [name]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text("=@+-1a,\"'\r\n\t "))
def test_no_text_breaks_out_of_its_cell(text):
    _, row = cells(pd.DataFrame({"text": [text], "n": [1]}))
    assert row in ([text, "1"], [f"'{text}", "1"])
    assert not row[0].lstrip().startswith(("=", "@"))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text("=@+-1a'_", min_size=1), min_size=2, max_size=5, unique=True))
def test_our_csv_reads_back_unchanged(ids):
    frame = pd.DataFrame({"item": ids, "source": "-ann", "label": "=yes"})
    votes = read_files([("votes.csv", csv_bytes(frame))], ReadOptions(header_row=1, separator=",")).votes
    assert (votes.items.names, votes.sources, votes.classes) == (tuple(ids), ("-ann",), ("=yes",))
