import argparse
import re
import shlex
from dataclasses import fields
from pathlib import Path

from eotdash.cli.main import main
from eotdash.cli.reading import add_reading_arguments
from eotdash.readers import limits
from eotdash.readers.recipe import Layout, Role
from tests.readers.kinds.files import check, team

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/data.md").read_text("utf-8")


def test_its_commands_run(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    commands = re.findall(r"^eotdash (convert .*)$", PAGE, re.MULTILINE)
    assert commands
    for command in commands:
        assert main(shlex.split(command)) == 0
        printed = capsys.readouterr()
        assert printed.out.startswith("item,source,label\n")
        assert command != commands[0] or f"`{printed.err.splitlines()[0]}`" in PAGE


def test_its_recipe_works_and_it_has_every_role_and_key():
    t, (recipe,) = team(0), re.findall(r"```json\n(.*?)```", PAGE, re.DOTALL)
    records = [
        {"id": item, "votes": [{"by": who, "says": vote} for who, vote in votes.items()]}
        for item, votes in t.wide.iterrows()
    ]
    check({"votes.json": records}, t, recipe=recipe.encode())
    for name in (*Role, *(each.name for each in fields(Layout) if each.name != "columns")):
        assert f"`{name}`" in PAGE


def test_it_has_every_flag_and_limit():
    add_reading_arguments(parser := argparse.ArgumentParser(add_help=False))
    assert set(re.findall(r"`(--[a-z-]+)", PAGE)) == set(re.findall(r"--[a-z-]+", parser.format_usage()))
    for name, value in vars(limits).items():
        if name.startswith("MAX_") and name != "MAX_COLUMNS":
            assert f"| {value // limits.MEGABYTE if name.endswith('BYTES') else value:,} " in PAGE
