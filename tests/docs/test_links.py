"""Whatever the manual points at exists: files, headings, make targets, benchmarks and flags."""

import argparse
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from eotdash.cli.main import build_parser

ROOT = Path(__file__).parents[2]
each_page = pytest.mark.parametrize(
    "page", [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/**/*.md"))], ids=lambda page: page.name
)


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def inline(page):
    return [child for token in tokens(page) for child in token.children or ()]


def anchors(page):
    """As GitHub names them."""
    found = tokens(page)
    headings = [found[at + 1].content for at, token in enumerate(found) if token.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_every_relative_link_resolves(page):
    for token in inline(page):
        link = urlsplit(unquote(token.attrGet("href") or token.attrGet("src") or ""))
        if not link.scheme:
            target = page.parent / link.path if link.path else page
            assert target.exists(), link.path
            assert not link.fragment or link.fragment in anchors(target), link.geturl()


@each_page
def test_every_command_exists(page):
    code = "\n".join(t.content for t in tokens(page) + inline(page) if t.type in ("fence", "code_inline"))
    targets = re.findall(r"^(\w+):", (ROOT / "Makefile").read_text("utf-8"), re.M)
    assert set(re.findall(r"^make (\w+)", code, re.M)) <= set(targets)
    for module in re.findall(r"-m benchmarks\.(\w+)", code):
        assert (ROOT / f"benchmarks/{module}.py").exists(), module
    parser = build_parser()
    (commands,) = (action for action in parser._actions if isinstance(action, argparse._SubParsersAction))
    for command, rest in re.findall(r"^eotdash ([a-z]*)(.*)", code, re.M):
        usage = (commands.choices[command] if command else parser).format_usage()
        assert set(re.findall(r"--[a-z-]+", rest)) <= set(re.findall(r"--[a-z-]+", usage)), rest
