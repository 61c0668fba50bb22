"""Whether each source is a person, a model or a rule, where the user has not said.

It matters because models share mistakes: a panel of them can agree like a careful team, and be far less
right.
"""

import re

import numpy as np

from eotdash.tally.sources.profiles import Profiles
from eotdash.votes import Roster, SourceKind


def _any_word(words: str) -> re.Pattern[str]:
    """Digits and signs may follow a word at once, as in `llama3`."""
    return re.compile(rf"(?<![a-z])(?:{words})s?(?![a-z])")


_NAMESAKES = "claude|gemma|phi|kimi|bard|bert|roberta|palm"
"""These are people's names too. Each is a model's with a version after it, or beside other models."""
_NAMESAKE = _any_word(_NAMESAKES)
_MODEL = _any_word(
    r"\w*gpt\w*|\w*llama|openai|davinci|mi[sx]tral|ministral|gemini|qwen|qwq|deepseek|flan|falcon|vicuna|anthropic|"
    r"haiku|sonnet|opus|grok|cohere|olmo|nemotron|prometheus|glm|deberta|distilbert|resnet|xgboost|"
    rf"llm|model|classifier|clf|prompt|(?:zero|few).?shot|checkpoint|ckpt|(?<=[-_:])\d+b|(?:{_NAMESAKES}).?(?:\d|base|large)"
)
_RULE = _any_word("lf|rule|regex|heuristic|keyword")
_PERSON = _any_word("person|human|annotator|rater|coder|worker|expert|labell?er|reviewer")

TIRELESS_SOURCES, TIRELESS_ITEMS = 8, 2000
"""So many people seldom all label so many items each, every one of them the same."""


def kinds_of(roster: Roster, profiles: Profiles) -> tuple[SourceKind, ...]:
    """Each source's kind: the user's word, else what its name says, else what the rest look like."""
    named = [source.kind or _by_name(source.name) for source in roster.members]
    usual = _usual(named, profiles)
    beside_models: SourceKind = "model" if "model" in named else usual
    return tuple(
        kind or (beside_models if _NAMESAKE.search(name.casefold()) else usual)
        for kind, name in zip(named, roster.names, strict=True)
    )


def _by_name(name: str) -> SourceKind | None:
    name = name.casefold()
    if _MODEL.search(name):
        return "model"
    if _PERSON.search(name):
        return "person"
    return "rule" if _RULE.search(name) else None


def _usual(named: list[SourceKind | None], profiles: Profiles) -> SourceKind:
    """The kind of a source whose name says nothing."""
    if profiles.mostly_rules:
        return "rule"
    if "person" in named:
        return "person"
    items = profiles.votes.voted.sum()
    tireless = (
        np.count_nonzero(profiles.items >= 0.95 * items) >= TIRELESS_SOURCES and items >= TIRELESS_ITEMS
    )
    return "model" if tireless or 2 * named.count("model") > len(named) else "person"
