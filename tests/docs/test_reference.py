"""The manual names every command, flag and finding, and shows every picture that is kept for it."""

import argparse
import importlib
import pkgutil
import re
from pathlib import Path

from eotdash.analysis.findings import kinds
from eotdash.analysis.findings.finding import Kind
from eotdash.cli.main import build_parser

ROOT = Path(__file__).parents[2]
MANUAL = "\n".join(page.read_text("utf-8") for page in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")])


def test_every_command_and_flag():
    parser = build_parser()
    (commands,) = (action for action in parser._actions if isinstance(action, argparse._SubParsersAction))
    assert [name for name in commands.choices if f"`eotdash {name}" not in MANUAL] == []
    usage = " ".join(each.format_usage() for each in (parser, *commands.choices.values()))
    flags = set(re.findall(r"--[a-z-]+", usage))
    assert flags - set(re.findall(r"--[a-z-]+", MANUAL)) == {"--version"}


def test_every_finding():
    names = [module.name for module in pkgutil.iter_modules(kinds.__path__, f"{kinds.__name__}.")]
    defined = [value for name in names for value in vars(importlib.import_module(name)).values()]
    flags = {value.flag for value in defined if isinstance(value, Kind)}
    assert "swaps" in flags
    assert {flag for flag in flags if f"`{flag}`" not in MANUAL} == set()


def test_every_picture():
    kept = {picture.name for picture in (ROOT / "docs/images").iterdir()}
    assert kept == set(re.findall(r"images/([\w.-]+)\)", MANUAL))
