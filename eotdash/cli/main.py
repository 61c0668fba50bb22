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
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A redirected console on Windows is cp1252, which lacks most letters of the world's names.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        args = build_parser().parse_args(argv)
        args.run(args)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, `head` say, has seen enough. Python would complain again on its last flush.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except InputError as error:
        return _refuse(str(error))
    except OSError as error:
        return _refuse(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    except KeyboardInterrupt:
        return 130
    return 0


def command() -> NoReturn:
    """The whole process. Looking for garbage in the libraries would add half a second to it."""
    gc.set_threshold(200_000)
    status = main()
    gc.freeze()
    sys.exit(status)


def _refuse(message: str) -> int:
    print("eotdash:", " ".join(message.splitlines()), file=sys.stderr)
    return 2
