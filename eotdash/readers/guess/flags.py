"""What the user's flags settle about one table. They hold over a guess, a tool and a recipe alike."""

from collections.abc import Callable
from dataclasses import replace

from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import names
from eotdash.readers.column import Cells
from eotdash.readers.names import FILE
from eotdash.readers.options import ReadOptions
from eotdash.readers.recipe import Layout, Role

_MAIN = {Role.ITEM, Role.SOURCE}
_FLAGS = {Role.ITEM: "item", Role.SOURCE: "source", Role.KNOWN: "gold_column", Role.ROUND: "batch_column"}
_FLAGS |= {
    each: f"{each}_column" for each in (Role.TEXT, Role.TIME, Role.QUESTION, Role.CONFIDENCE, Role.GROUP)
}


class Flags:
    def __init__(self, options: ReadOptions, cells: Cells, called: Callable[[str], str]) -> None:
        def column(choice: str) -> str:
            return names.chosen(cells, choice, called)

        self.options = options
        self.given: dict[str, Role] = {}
        self.settled = {Role(role) for role in options.role.values()} & _MAIN
        """The roles that no other column may have."""
        self.skip = {column(name): tuple(values) for name, values in options.skip.items()}
        if options.label:
            self.given[column(options.label)] = Role.VOTE
        if options.sources and options.layout != "transposed":
            self.given |= {column(name): Role.VOTE for name in options.sources if name}
            self.settled.add(Role.VOTE)
        for role, flag in _FLAGS.items():
            choice = getattr(options, flag)
            if choice is None or (role == Role.SOURCE and not self.allows("long") and self.allows("wide")):
                continue
            self.settled.add(role)
            for part in [choice] if choice in cells else filter(None, choice.split("+")):
                self._give(role, column(part))
        if options.source == "" and (self.allows("long") or self.allows("lists")):
            self.given[FILE] = Role.SOURCE
        self.given |= {column(name): Role(role) for name, role in options.role.items()}
        if Role.VOTE in self.settled and not self.votes:
            raise InputError(Message("No column is left for the sources' votes. Choose some{--sources}."))

    @property
    def votes(self) -> list[str]:
        return Layout(self.given).votes

    @property
    def is_open(self) -> bool:
        """Whether they say nothing of the main roles."""
        return not (self.settled & _MAIN or self.votes or self.options.layout or self.options.headers)

    def first(self, role: Role) -> str | None:
        return Layout(self.given).first(role)

    def allows(self, shape: str) -> bool:
        options = self.options
        if options.layout or options.headers:
            return shape == (options.layout or Layout(headers=options.headers or ()).shape)
        if options.sources:
            return shape == "wide"
        if shape == "wide":
            return not options.label and options.source is None and Role.SOURCE not in self.settled
        return shape == "long" or self.is_open

    def over(self, layout: Layout) -> Layout:
        """A column that they push out of its role is about the item, if anything."""
        columns = dict(self.given)
        for name, role in layout.columns.items():
            pushed_out = Role.IGNORED if name == FILE else Role.ABOUT
            columns.setdefault(name, pushed_out if role in self.settled else role)
        headers = self.options.headers or layout.headers
        return replace(layout, columns=columns, headers=headers, skip={**layout.skip, **self.skip})

    def _give(self, role: Role, name: str) -> None:
        if name in self.given and role in _MAIN:
            raise InputError(
                Message("The column {name} can be only one of item, source and vote.", name=name)
            )
        if self.given.get(name) not in _MAIN:
            self.given[name] = role
