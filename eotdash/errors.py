"""The one kind of failure that is shown to users as it is."""

from eotdash.message import Message


class InputError(ValueError):
    """Something that the user can put right, told in a sentence or two that name the cause."""

    @property
    def message(self) -> Message | str:
        return self.args[0] if isinstance(self.args[0], Message) else str(self)
