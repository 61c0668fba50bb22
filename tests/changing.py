"""Votes with any of their parts' fields changed, in one call."""

from dataclasses import fields, replace

import numpy as np

from eotdash.votes import UNKNOWN, Items, Known, Origin, Question


def changed(votes, **changes):
    """`gold` and `anchor` have a code for each item, replace what is known, and share an `origin`."""
    origin = changes.pop("origin", Origin.FILE)
    asked = {each.name: changes.pop(each.name) for each in fields(Question) if each.name in changes}
    votes = votes.with_question(replace(votes.question, **asked))
    nobody = dict.fromkeys(votes.sources)
    steps = {
        "gold": lambda codes: {"known": _known(codes, False, origin).followed_by(votes.known.anchors)},
        "anchor": lambda codes: {"known": votes.known.gold.followed_by(_known(codes, True, origin))},
        "item_info": lambda columns: {"items": votes.items.with_columns(columns)},
        "groups": lambda groups: {"roster": votes.roster.with_groups(nobody | groups)},
        "kinds": lambda kinds: {"roster": votes.roster.with_kinds(nobody | kinds)},
        "reference": lambda names: {"roster": votes.roster.with_reference(names)},
        "sources": lambda names: {"roster": _renamed_in_place(votes.roster, names)},
        "items": lambda names: {"items": Items.named(names).with_columns(votes.items.columns)},
        "margin": lambda margin: {"roster": replace(votes.roster, margin=margin)},
    }
    for name in [name for name in changes if name in steps]:
        votes = replace(votes, **steps[name](changes.pop(name)))
    return replace(votes, **changes)


def _renamed_in_place(roster, names):
    members = (replace(each, id=name, name=name) for each, name in zip(roster.members, names, strict=True))
    return replace(roster, members=tuple(members))


def _known(codes, teaches, origin):
    item = np.flatnonzero(np.asarray(codes) != UNKNOWN)
    return Known(len(codes)).plus(item, np.asarray(codes)[item], teaches=teaches, origin=origin)
