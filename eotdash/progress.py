"""How a long job says how far along it is. An exception raised by the callback cancels the job."""

from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Takes the share done, from 0 to 1, and the name of the step."""


def unwatched(share: float, step: str) -> None:
    """For a job that nobody follows."""


def stretch(progress: Progress, start: float, end: float, name: str = "{step}") -> Progress:
    """For a part of a job, which fills the bar from `start` to `end`, and may `name` its steps anew."""
    return lambda share, step: progress(start + share * (end - start), name.format(step=step))
