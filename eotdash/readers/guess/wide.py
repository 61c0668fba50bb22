"""A row per item and a column per source. The sources are the columns that share a small set of values."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from eotdash.errors import InputError
from eotdash.readers import names
from eotdash.readers.column import count_distinct, determines
from eotdash.readers.guess.derived import screened
from eotdash.readers.guess.numbers import counts_per_class, refusal_of_counts, sum_to_one, tick_one
from eotdash.readers.guess.sheet import Candidate, Sheet
from eotdash.readers.kin import find_id, find_sources, is_distinct, named_ids
from eotdash.readers.recipe import Layout, Named, Role
from eotdash.readers.thresholds import CANDIDATES, ENOUGH, MANY_CLASSES, MOST, SAMPLE, Against

_PROMPTS = ("prompt", "shot", "cot", "vanilla", "zeroshot", "fewshot")


def candidates(sheet: Sheet) -> Iterator[Candidate]:
    cells, free, chosen = sheet.cells, sheet.free, sheet.flags.votes
    voter = names.find(free, names.SOURCE) if sheet.flags.allows("long") else None
    unknown = [c for c in free if c != voter and names.key(c) not in (*names.ITEM, *names.LABEL, *names.TIME)]
    has_a_row_per_vote = voter and names.find(free, names.LABEL) and len(unknown) < 2
    if has_a_row_per_vote or (sheet.flags.allows("long") and "rows" in sheet.base.unpack.values()):
        return
    for item, points in _items(sheet).items():
        rest = [c for c in free if c != item and not (c == next(iter(cells)) and names.is_unnamed(c))]
        for found in [Candidate(Layout().giving(Role.VOTE, *chosen))] if chosen else _by_values(sheet, rest):
            layout = found.layout.giving(Role.ITEM, *filter(None, [item]))
            against = points + (Against.NAMELESS if _has_one_voice(sheet, layout.votes) else 0)
            # "source" or "model" beside columns of votes may say where an item came from. "rater" doesn't.
            if voter and voter not in layout.votes and cells[voter].distinct > 1:
                against += Against.NAMELESS if names.key(voter) in names.SURE_SOURCE else Against.LIKELY
            yield found.costing(against).becoming(sheet.completed(replace(layout, headers=layout.named)))


def points_for_sources(sources: Sequence[str]) -> float:
    """For what the sources would be called, and for there being hardly any."""
    points = Against.LIKELY if len(sources) < 3 else Against.SURE
    if names.mostly_mention(sources, (*names.VOTER, *names.MODEL_WORDS)):
        return points + Against.HINTED
    return points + (Against.ODD if names.mostly_mention(sources, names.ASPECT_WORDS) else Against.UNLIKELY)


def _items(sheet: Sheet) -> dict[str | None, float]:
    """The points against each column that may name the items. None stands for the row's number."""
    if Role.ITEM in sheet.flags.settled:
        return {None: Against.SURE}
    cells, free = sheet.cells, sheet.free
    named = named_ids(cells, free)
    sure = [c for c in named if names.key(c) in (*names.SURE_ITEM, "id")]
    distinct = next((c for c in named if is_distinct(cells, c)), None)
    if distinct and distinct in (sure or named):
        return dict.fromkeys([distinct, *sure], Against.SURE)
    short = [c for c in free if names.key(c) not in names.TEXT + names.TIME and sheet.voting[c] is cells[c]]
    own = distinct or (find_id(cells, short) if len(free) > 1 else None)
    # "subject" or "unit" may also be a property that many items share.
    likely = named or [c for c in free[:1] if not own and c not in find_sources(sheet.voting, free)]
    repeating = [
        c for c in likely if c in sure or cells[c].distinct >= max(sheet.rows / MANY_CLASSES, ENOUGH)
    ]
    found: dict[str | None, float] = {c: Against.SURE if c in sure else Against.HINTED for c in repeating[:2]}
    return found | {own: Against.LIKELY if own else Against.ODD if sure else Against.UNKNOWN}


def _by_values(sheet: Sheet, free: list[str]) -> Iterator[Candidate]:
    cells = sheet.voting
    usable = [c for c in free if names.key(c) not in (*names.TIME, *names.CONTENT) and cells[c].votes]
    if per_class := next(_per_source_and_class(sheet, usable), None):
        yield per_class
        return
    tallies = counts_per_class(sheet.cells, usable)
    free, usable = ([name for name in each if name not in tallies] for each in (free, usable))
    group = find_sources(cells, free)
    has_sources = names.find(free, names.SOURCE) or (sheet.has_files and sum_to_one(sheet.cells, tallies))
    if tallies and not group and not has_sources:
        raise InputError(refusal_of_counts(sheet.cells, tallies))
    if all(map(str.isdecimal, free)) and any("-1" in cells[c].votes for c in free):  # Snorkel's matrix.
        group = [c for c in free if cells[c].votes or not cells[c].distinct]
    if wider := _with_namesakes(sheet, free, group):
        yield from (each.costing(points_for_sources(group or wider)) for each in screened(sheet, wider))
    is_one_source = sheet.flags.allows("long") and (sheet.has_files or names.find(usable, names.LABEL))
    if not group and (is_one_source or not usable):
        return
    yield from _crossed(sheet, usable)
    members = set(group)
    others = find_sources(cells, [name for name in free if name not in members]) if group else []
    teams = [(group, Against.SURE), (others, Against.HINTED)]
    if not group:  # Columns that share no value, or one alone.
        teams = [(usable, Against.HINTED if len(usable) == 1 else Against.ABSURD)]
    for columns, points in teams:
        if columns:
            points += points_for_sources(columns) + sheet.points_for_scores(columns)
            yield from (each.costing(points) for each in screened(sheet, columns))


def _with_namesakes(sheet: Sheet, free: list[str], group: list[str]) -> list[str]:
    """The team, if it has more members under names such as "Status" or "Weight". Numbers match by chance."""
    is_spoken_for = (*names.GOLD_WORDS, *names.SURENESS_WORDS, "raw", "reason", "explanation")
    named = [name for name in sheet.cells if names.key(name) in names.ASIDE + names.STATUS + names.BATCH]
    named = [c for c in named if c not in sheet.flags.given and not names.mentions(c, is_spoken_for)]
    worded = [c for c in named if sum(map(str.isalpha, sheet.cells[c].votes)) > 1]
    wider = (
        find_sources(sheet.voting, [c for c in sheet.cells if c in worded or c in (group or free)])
        if worded
        else []
    )
    return wider if set(wider) & set(worded) and set(wider) - set(worded) else []


def _per_source_and_class(sheet: Sheet, usable: Sequence[str]) -> Iterator[Candidate]:
    """gpt_cat, gpt_dog, llama_cat and llama_dog, where each source's sum to one, or it ticks one."""
    for grid in names.grids(usable):
        for side, headers in enumerate(_orders("class")):
            sets = [
                [c for c in grid if grid[c][side] == name] for name in {pair[side] for pair in grid.values()}
            ]
            for role, holds in ((Role.PROBABILITY, sum_to_one), (Role.VOTE, tick_one)):
                if all(holds(sheet.cells, each) for each in sets):
                    yield Candidate(Layout(dict.fromkeys(grid, role), headers), Against.HINTED)


def _crossed(sheet: Sheet, usable: Sequence[str]) -> Iterator[Candidate]:
    """ann_tone, ann_topic, bob_tone and bob_topic. The votes show which half is the question, if any."""
    # A one-sided rule answers no question by itself.
    for grid in names.grids([c for c in usable if len(sheet.voting[c].votes.keys() - names.NO_CLASS) > 1]):
        sides = [list(dict.fromkeys(side)) for side in zip(*grid.values(), strict=True)]
        are_runs = any(names.mostly_mention(side, names.RUN_WORDS) for side in sides)
        if are_runs or any(names.mentions(name, _PROMPTS) for name in sides[0] + sides[1]):
            continue
        for side, headers in enumerate(_orders("question")):
            asked = sides[1 - side]
            are_models = any(names.key(name).startswith(names.MODELS) for name in asked)
            if are_models or names.mostly_mention(asked, names.VOTER + names.MODEL_WORDS):
                continue
            found = Candidate(
                Layout(headers=headers), _against_questions(asked, list(grid), sheet.options.question)
            )
            for question in asked:
                called = {name: pair[side] for name, pair in grid.items() if pair[1 - side] == question}
                own = next(screened(sheet, list(called), called))
                layout = replace(found.layout, columns={**found.layout.columns, **own.layout.columns})
                found = found.becoming(layout).doubting(*own.doubts)
            yield found


def _orders(other: Named) -> tuple[tuple[Named, Named], ...]:
    return ("source", other), (other, "source")


def _against_questions(asked: list[str], columns: list[str], wanted: str | None) -> float:
    if wanted and names.find(asked, [names.key(wanted)]):
        return -Against.SENSELESS
    if names.mostly_mention(asked, names.ASPECT_WORDS):
        return -Against.HINTED
    if all(re.fullmatch(names.FULL_NAME, column) for column in columns):
        return Against.ABSURD
    return Against.ODD + (Against.LIKELY if all(map(str.isdecimal, asked)) else -Against.LIKELY)


def _has_one_voice(sheet: Sheet, sources: Sequence[str]) -> bool:
    """Whether one of just two sources is the same throughout each group of rows, as an item's gold is."""
    if len(sources) != 2:
        return False
    one, other = (sheet.cells[name].codes[:SAMPLE] for name in sources)
    rest = (sheet.cells[name].codes[:SAMPLE] for name in sheet.free[: 2 * CANDIDATES] if name not in sources)
    groups = [codes for codes in rest if ENOUGH <= count_distinct(codes) < MOST * len(codes)]
    return any(determines(group, one) != determines(group, other) for group in groups)
