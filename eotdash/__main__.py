"""`python -m eotdash` is the `eotdash` command."""

from eotdash.cli.main import command

command()
