"""The `eotdash` command. Each module here with a `register(subparsers)` adds a subcommand.

All of them are imported for any command, so each imports what is heavy inside its `run`.
"""

import argparse
import gc
import importlib
import io
import os
import pkgutil
import sys
from collections.abc import Sequence
from typing import NoReturn

import eotdash.cli
from eotdash.cli import dashboard
from eotdash.errors import InputError


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}. See {self.prog} --help.")


def build_parser() -> Parser:
    parser = Parser(
        prog="eotdash",
        description="Find out which of your labelers to trust. With no command, open the dashboard.",
    )
    parser.add_argument("--version", action="version", version=eotdash.__version__)
    dashboard.add_arguments(parser)
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    for module in pkgutil.iter_modules(eotdash.cli.__path__, "eotdash.cli."):
        if register := getattr(importlib.import_module(module.name), "register", None):
            register(subparsers)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    _prepare_output()
    try:
        try:
            args = build_parser().parse_args(argv)
            args.run(args)
        finally:  # Also after --help, which leaves by SystemExit.
            sys.stdout.flush()
    except BrokenPipeError:  # The reader, `head` say, has seen enough.
        _drop_unwritten_output()
    except InputError as error:
        return _refuse(str(error))
    except OSError as error:
        _drop_unwritten_output()
        return _refuse(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    except KeyboardInterrupt:
        return 130
    return 0


def command() -> NoReturn:
    """The whole process. Looking for garbage in the libraries would add half a second to it."""
    gc.set_threshold(1_000_000)
    status = main()
    gc.freeze()
    sys.exit(status)


def _prepare_output() -> None:
    """Make standard output take every letter, and either write all that it is given or raise."""
    if not isinstance(sys.stdout, io.TextIOWrapper):
        return
    if isinstance(sys.stdout.buffer, io.FileIO):
        # Under PYTHONUNBUFFERED, a write takes what fits on the disk and tells nobody of the rest.
        buffered = io.BufferedWriter(io.FileIO(sys.stdout.fileno(), "w", closefd=False))
        sys.stdout = io.TextIOWrapper(buffered, sys.stdout.encoding, line_buffering=True)
    # A redirected console on Windows is cp1252, which lacks most letters of the world's names.
    sys.stdout.reconfigure(errors="backslashreplace")


def _drop_unwritten_output() -> None:
    """If standard output is what failed, Python would try it again as it exits, and complain."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _refuse(message: str) -> int:
    print("eotdash:", " ".join(message.splitlines()), file=sys.stderr)
    return 2
