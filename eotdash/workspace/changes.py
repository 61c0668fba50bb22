"""What differs between the makings of two fits, in words that hold no name of the user's."""

from eotdash.settings import Settings
from eotdash.wording import count
from eotdash.workspace.disk.manifest import Request
from eotdash.workspace.disk.stored import same_to_a_fit


def describe(settings: Settings) -> dict[str, str]:
    balance = settings.class_balance
    return {
        "preset": settings.preset,
        "method": "NUTS" if settings.method == "nuts" else settings.method,
        "T": "auto" if settings.temperature is None else f"{settings.temperature:g}",
        "ψ": f"{settings.psi:g}",
        "λ": "auto" if settings.lam is None else f"{settings.lam:g}",
        "seed": str(settings.seed),
        "class balance": "learned" if balance is None else "/".join(f"{share:.3g}" for share in balance),
    }


def what_changed(old: Request, new: Request) -> list[str]:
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
