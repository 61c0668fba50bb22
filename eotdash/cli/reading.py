"""The flags that say how to read a file, shared by every command that takes one."""

import argparse
import sys
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from eotdash.readers.options import ReadOptions, Repeats, Shape, split_names
from eotdash.readers.recipe import Named, Role

if TYPE_CHECKING:
    from eotdash.readers.read import Reading
    from eotdash.readers.side_tables import Sides
    from eotdash.readers.table import Table


def add_reading_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help="votes in any format that is read, or a folder"
    )
    add = parser.add_argument_group("about the items and classes").add_argument
    add("--items", type=Path, metavar="FILE", help="all the items: item, and optionally text and others")
    add(
        "--gold",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="true classes that score, and change no label: item,label; may repeat",
    )
    add(
        "--anchor",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="true classes that replace the model's, and if random correct the rest; may repeat",
    )
    add(
        "--random-sample",
        action="store_true",
        help="the gold and anchors are of items drawn at random, so they also measure the labels",
    )
    add(
        "--classes",
        type=split_names,
        metavar="A,B",
        help="all the classes, in order; names votes coded 0,1,...",
    )
    add("--no-text", dest="text", action="store_false", help="show the items' text, but don't learn from it")
    add("--default-class", metavar="CLASS", help="the label of items with no vote")
    add("--ordered", action="store_const", const=True, help="the classes are a scale; default: guessed")
    add("--unordered", dest="ordered", action="store_const", const=False, help="they are not")
    add("--grades", type=int, metavar="N", help="round scores such as 0 to 100 to at most so many grades")

    add = parser.add_argument_group("about the sources").add_argument
    add("--groups", type=Path, metavar="FILE", help="source,group, and optionally kind and a new name")
    add("--kind", choices=("person", "model", "rule"), help="what all the sources are; default: guessed")
    add(
        "--reference",
        type=split_names,
        default=(),
        metavar="A,B",
        help="the group or sources whose consensus is the standard",
    )
    add(
        "--margin",
        type=float,
        default=0.15,
        metavar="X",
        help="how far a stand-in may fall short: 0.2 against experts, 0.1 against a crowd; default: 0.15",
    )

    add = parser.add_argument_group("to correct how a file is read ('' is no column)").add_argument
    add("--recipe", type=Path, metavar="FILE", help="a reading saved on the Data page or by convert")
    add("--layout", choices=get_args(Shape), help="a row per vote, per item or per source; or lists of items")
    add("--item", metavar="COLUMN", help="the column of item ids, or several as query+document")
    add("--source", metavar="COLUMN", help="the column that says who voted")
    add("--label", metavar="COLUMN", help="the column or question that holds the votes")
    add("--question", metavar="NAME", help="the question to read, where the files hold several")
    add("--sources", type=split_names, metavar="A,B", help="the columns of a wide table that are sources")
    add(
        "--headers",
        type=split_names,
        metavar="A,B",
        help="what the votes' headers name: " + ", ".join(get_args(Named)),
    )
    add("--role", type=_role, action="append", default=[], metavar="COLUMN=ROLE", help=", ".join(Role))
    add(
        "--skip", type=_pair, action="append", default=[], metavar="COLUMN=VALUE", help="leave out these rows"
    )
    for role in ("gold", "text", "time", "batch", "question", "group", "confidence"):
        add(f"--{role}-column", metavar="COLUMN", help=f"the column that holds the {role}")
    add(
        "--abstain",
        type=split_names,
        metavar="A,B",
        help="the values that are no vote, as in --abstain=-1,skip",
    )
    add("--keep-spellings", dest="merge_spellings", action="store_false", help="keep Spam apart from spam")
    add(
        "--keep",
        type=split_names,
        default=(),
        metavar="STATUS",
        help="count these answers too, as in rejected",
    )
    add("--merge", type=_pair, action="append", default=[], metavar="A=B", help="count the value A as B")
    add("--repeats", choices=get_args(Repeats), default="auto", help="which of a source's repeat votes count")
    add("--day-first", action="store_const", const=True, help="01/02/2024 is the first of February")
    add("--month-first", dest="day_first", action="store_const", const=False, help="it is in January")
    add("--sheets", type=split_names, metavar="A,B", help="the sheets of a workbook to read")
    add("--header-row", type=int, metavar="N", help="the row of column names, or 0 for none")
    add("--header-rows", type=int, metavar="N", help="how many rows the header has")
    add("--separator", type=_separator, metavar="X", help="the character between cells, or tab")
    add("--encoding", metavar="NAME", help="such as utf-8 or cp1252")
    parser.set_defaults(menus={})


def input_paths(args: argparse.Namespace) -> list[Path]:
    return [*args.files, *args.gold, *args.anchor, *filter(None, (args.items, args.groups, args.recipe))]


def read_arguments(args: argparse.Namespace) -> "Reading":
    """What was guessed or left out goes to standard error."""
    from eotdash.readers.read import read_tables

    return told(read_tables(*open_arguments(args)))


def told(reading: "Reading") -> "Reading":
    for note in reading.notes:
        print(note, file=sys.stderr)
    return reading


def open_arguments(
    args: argparse.Namespace,
) -> "tuple[list[Table], ReadOptions, Sides, Sides, Sides]":
    """The arguments of `read_tables` and `read_questions`."""
    from eotdash.readers.open.files import load, load_all, open_files
    from eotdash.readers.side_tables import open_side_file
    from eotdash.readers.tools.wrench import CLASS_FILE

    files = [file for path in args.files for file in load_all(path)]
    beside = {Path(name).with_name(CLASS_FILE) for name, data in files if b'"weak_labels"' in data}
    files += [load(path) for path in beside if path.is_file()]
    options = ReadOptions(**{field.name: getattr(args, field.name) for field in fields(ReadOptions)})
    if args.groups:
        options = replace(options, groups=open_side_file(load(args.groups)))
    tables = open_files(files, options)
    gold, anchor = (
        [table for path in paths if (table := open_side_file(load(path)))]
        for paths in (args.gold, args.anchor)
    )
    return tables, options, open_side_file(args.items and load(args.items)), gold, anchor


def _pair(text: str) -> tuple[str, str]:
    value, _, into = text.partition("=")
    if not value.strip() or not into.strip():
        raise argparse.ArgumentTypeError(f"write it as name=value, not {text!r}")
    return value, into


def _role(text: str) -> tuple[str, str]:
    column, _, role = text.rpartition("=")
    if not column:
        raise argparse.ArgumentTypeError(f"write it as column=role, not {text!r}")
    return column, role


def _separator(text: str) -> str:
    return "\t" if text in ("tab", r"\t") else text
