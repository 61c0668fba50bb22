"""What a tool's reader is: a way to recognise its export, and a layout for it."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import names, tools
from eotdash.readers.open.files import modules_in
from eotdash.readers.recipe import Layout, Unpack
from eotdash.readers.table import Table

STATUS = "(status)"
"""The column in which a reader says why a row is not a vote."""


@dataclass(frozen=True)
class Tool:
    title: str
    recognises: Callable[[Table], bool]
    """It may also refuse an export of the tool that holds no votes, and say which to bring."""
    layouts: Callable[[Table], Iterable[Layout]]
    """For the flattened and unpacked table. Of several, the votes decide or the user is asked."""
    flattened: Callable[[Table], Table] = lambda table: table
    unpack: Mapping[str, Unpack] = field(default_factory=dict)
    gathered: Callable[[list[Table]], list[Table]] = list
    """For an export of several files, some of which name, place or repeat the others."""
    trimmed: str = r"^(answer|data)\."
    """What its columns have around the names that the user gave, as a pattern."""
    minted: tuple[str, ...] = ()
    """The columns of ids that the tool makes up, which are new in each project and batch."""
    revises: bool = False
    """Whether a source's later answer on an item replaces the earlier one."""
    from_menu: bool = True
    day_first: bool | None = None

    def called(self, column: str) -> str:
        return re.sub(self.trimmed, "", names.inner_name(column), flags=re.IGNORECASE) or column


def every_tool() -> dict[str, Tool]:
    return {module.__name__.rpartition(".")[2]: module.TOOL for module in modules_in(tools, "TOOL")}


def tool_called(name: str) -> Tool | None:
    if name and name not in every_tool():
        raise InputError(Message("The recipe names a tool that is not known: {name}.", name=name))
    return every_tool().get(name)
