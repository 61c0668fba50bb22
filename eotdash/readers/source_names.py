"""People's names for sources that a tool exports as bare ids.

The id stays in the name, as in `Ana (12)`, so that the tool's next export still finds its sources.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from eotdash.readers.assembly.classes import merge_spellings
from eotdash.readers.cells import fold
from eotdash.readers.names import without_round
from eotdash.readers.roster import renamed
from eotdash.votes import Votes

_NAMED = re.compile(r"(.+) \((\d+)\)")


def with_names(votes: Votes, names: Mapping[str, str]) -> Votes:
    """`names` is by id. A source keeps its id alone if it has no name, or the name is another source's."""
    named = {source: f"{name.strip()} ({source})" for source, name in names.items() if name.strip()}
    free = {source: name for source, name in named.items() if name not in votes.sources}
    return renamed(votes, free)


def named_like(votes: Votes, known: Sequence[str], former: Mapping[str, str]) -> Votes:
    """Sources take the names that they have among the `known` ones: `ana` is `Ana`, `12` is `Ana (12)`."""
    found = filter(None, map(_NAMED.fullmatch, known))
    votes = with_names(votes, {match[2]: match[1] for match in found if match[2] not in known})
    spelled = spelled_like(votes.sources, (*known, *former))
    spelled = _in_another_round(spelled, known)
    now = [name if former.get(name) in spelled else former.get(name, name) for name in spelled]
    return renamed(votes, dict(zip(votes.sources, now, strict=True)))


def _in_another_round(names: Sequence[str], known: Sequence[str]) -> tuple[str, ...]:
    """`coder_b_r2` is the known `coder_b` or `coder_b_r1`, if only one such is absent from the names."""
    absent = defaultdict[str, list[str]](list)
    for name in set(known) - set(names):
        absent[fold(without_round(name)[0])].append(name)
    stems = {name: fold(without_round(name)[0]) for name in set(names) - set(known)}
    uses = Counter(stems.values())
    same = {name: absent[stem][0] for name, stem in stems.items() if len(absent[stem]) == uses[stem] == 1}
    return tuple(same.get(name, name) for name in names)


def spelled_like(names: Sequence[str], known: Sequence[str]) -> tuple[str, ...]:
    name_of, _ = merge_spellings(Counter(names), known, merge=True)
    kept_apart = len(set(name_of.values())) < len(names)
    return tuple(names if kept_apart else map(name_of.__getitem__, names))
