"""Changes to the settings, and what differs between the makings of two fits."""

from collections.abc import Mapping

from eotdash.settings import Settings
from eotdash.wording import count
from eotdash.workspace.disk.manifest import Request
from eotdash.workspace.disk.stored import same_to_a_fit

_OF_ONE_QUESTION = ("class_balance", "exclude")
"""The other settings are shared, so that the questions' figures can be compared."""


def changed(settings: Settings, changes: Mapping[str, object]) -> Settings:
    return Settings.from_json({**settings.to_json(), **changes})


def shared(changes: Mapping[str, object]) -> dict[str, object]:
    """Those of the changes that hold for every question."""
    return {name: value for name, value in changes.items() if name not in _OF_ONE_QUESTION}


def describe(settings: Settings) -> dict[str, str]:
    """Each setting as text, by the name that people see."""
    balance = settings.class_balance
    return {
        "preset": settings.preset,
        "method": "NUTS" if settings.method == "nuts" else settings.method,
        "T": "auto" if settings.temperature is None else f"{settings.temperature:g}",
        "ψ": f"{settings.psi:g}",
        "λ": "auto" if settings.lam is None else f"{settings.lam:g}",
        "the text": "used" if settings.text else "not used",
        "seed": str(settings.seed),
        "class balance": "learned" if balance is None else "/".join(f"{share:.3g}" for share in balance),
    }


def what_changed(old: Request, new: Request) -> list[str]:
    """Each difference in a few words. They hold no name of the user's, so a person's report can show them."""
    changes = [] if same_to_a_fit(old.votes, new.votes) else ["the votes"]
    before, after = describe(old.settings), describe(new.settings)
    changes += [
        f"{name} from {before[name]} to {after[name]}" for name in before if before[name] != after[name]
    ]
    was, now = set(old.settings.exclude), set(new.settings.exclude)
    for sources, fate in ((now - was, "left out"), (was - now, "brought back")):
        if sources:
            changes.append(f"{count(len(sources), 'source')} {fate}")
    return changes
