"""`eotdash example` writes what the dashboard's examples hold."""

import importlib

import pandas as pd
import pytest

from eotdash.cli.example import NAMES
from eotdash.cli.main import build_parser, main
from eotdash.cli.reading import read_arguments
from eotdash.examples.catalog import EXAMPLES


def load_of(name):
    return importlib.import_module(f"eotdash.examples.{name}").load


def test_it_has_the_dashboards_examples():
    assert {load_of(name) for name in NAMES} == {example.load for example in EXAMPLES}


@pytest.mark.parametrize("name", NAMES)
def test_the_files_read_back_as_the_example(name, tmp_path):
    assert main(["example", name, "--out", str(tmp_path)]) == 0
    sides = [f"--{path.stem}={path}" for path in tmp_path.glob("*.csv") if path.stem != "votes"]
    read = read_arguments(build_parser().parse_args(["convert", str(tmp_path / "votes.csv"), *sides])).votes
    example = load_of(name)()
    pd.testing.assert_frame_equal(read.to_frame(), example.to_frame())
    assert (read.items.names, read.classes) == (example.items.names, example.classes)
    assert read.items.columns.to_dict("list") == example.items.columns.to_dict("list")
    assert read.known.labels.tolist() == example.known.labels.tolist()
    assert read.time.tolist() == example.time.tolist()
    assert read.batch.tolist() == example.batch.tolist()
    assert read.roster.groups == example.roster.groups
    prices = [source.price for source in example.roster.members]
    assert [source.price for source in read.roster.members] == pytest.approx(prices)


def test_a_file_of_the_users_is_not_replaced(tmp_path, capsys):
    (tmp_path / "votes.csv").write_text("mine")
    assert main(["example", "judges", "--out", str(tmp_path)]) == 2
    assert "would be replaced" in capsys.readouterr().err
    assert (tmp_path / "votes.csv").read_text() == "mine"
