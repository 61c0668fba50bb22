"""A wide table whose headers each name a source and a question: ann_tone, ann_topic, bob_tone, bob_topic."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from eotdash.readers import names
from eotdash.readers.layout import Answers, Layout
from eotdash.readers.layouts.derived import screened

# Under a header of two rows, at the first gap, at the last, and before a number.
_CUTS = (r"(.+?) / (.+)", r"([^\W_]+)[\W_]+(.+?)\)?", r"(.*[^\W_])[\W_]+([^\W_]+)\)?", r"(\D+)(\d+)")
_PROMPTS = ("prompt", "shot", "cot", "vanilla", "zeroshot", "fewshot")


def crossed(base: Layout, usable: Sequence[str], wanted: str | None) -> Iterator[Layout]:
    """Either half may be the question. The judge sees whether the sources agree only within one."""
    # A one-sided rule answers no question by itself.
    usable = [c for c in usable if len(c) < 200 and len(base.cells[c].votes.keys() - names.NO_CLASS) > 1]
    seen = []
    for cut in _CUTS if len(usable) >= 4 else ():
        halves = {column: (match[1], match[2]) for column in usable if (match := re.fullmatch(cut, column))}
        uses = [Counter(pair[side] for pair in halves.values()) for side in (0, 1)]
        halves = {c: pair for c, pair in halves.items() if uses[0][pair[0]] > 1 and uses[1][pair[1]] > 1}
        sides = [list(dict.fromkeys(pair[side] for pair in halves.values())) for side in (0, 1)]
        if halves in seen or len(halves) < max(4, 0.75 * len(sides[0]) * len(sides[1]), len(usable) / 2):
            continue
        seen.append(halves)
        are_runs = any(names.mostly_mention(side, names.RUN_WORDS) for side in sides)
        are_runs |= any(names.mentions(name, _PROMPTS) for name in (*sides[0], *sides[1]))
        for side, asked in enumerate(sides):
            are_voters = names.mostly_mention(asked, names.VOTER + names.MODEL_WORDS)
            if not (
                are_runs or are_voters or any(names.key(name).startswith(names.MODELS) for name in asked)
            ):
                layout = _with_questions(
                    base, {c: (pair[side], pair[1 - side]) for c, pair in halves.items()}
                )
                yield layout.costing(_against(asked, list(halves), wanted), question=asked[0])


def _with_questions(base: Layout, halves: Mapping[str, tuple[str, str]]) -> Layout:
    called, questions = {column: source for column, (_, source) in halves.items()}, {}
    for name in dict.fromkeys(name for name, _ in halves.values()):
        columns = tuple(column for column in halves if halves[column][0] == name)
        found = next(screened(replace(base, sources=columns, called=called)))
        questions[name] = Answers(found.sources, found.gold)
        base = replace(base, doubts=found.doubts)
    return replace(base, sources=next(iter(questions.values())).columns, called=called, questions=questions)


def _against(asked: list[str], columns: list[str], wanted: str | None) -> float:
    if wanted and names.find(asked, [names.key(wanted)]):
        return -10
    if names.mostly_mention(asked, names.ASPECT_WORDS):
        return -1
    are_people = all(re.fullmatch(r"[A-Z][a-z]+ [A-Z][a-z]+", column) for column in columns)
    return 6 if are_people else 4.5 if all(map(str.isdecimal, asked)) else 3.5
