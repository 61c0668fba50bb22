import numpy as np
import pytest

from eotdash.tally.sources.kinds import kinds_of
from eotdash.tally.sources.profiles import profile
from tests.changing import changed
from tests.coached import matrix_votes


def guessed(names, items=50, **changes):
    votes = matrix_votes(np.random.default_rng(0).integers(2, size=(items, len(names))))
    votes = changed(votes, sources=names, **changes)
    return "".join(kind[0] for kind in kinds_of(votes.roster, profile(votes)))


@pytest.mark.parametrize(
    ("names", "kinds"),
    [
        (["gpt-4o", "claude-3.5", "Llama3.1-70B"], "mmm"),
        (["Claude", "Gemma", "Bert"], "ppp"),
        (["claude", "gemini", "something new"], "mmp"),
        (["gpt4", "qwen", "team entry"], "mmm"),
        (["person1", "person2", "gpt4", "other"], "ppmp"),
        (["rater 2b", "Flannery", "Modelle"], "ppp"),
        (["lf_short", "regex 2", "ana"], "rrp"),
    ],
)
def test_names_say_what_a_source_is(names, kinds):
    assert guessed(names) == kinds


def test_many_sources_that_all_label_thousands_of_items_are_models():
    names = [f"s{number}" for number in range(8)]
    assert (guessed(names, 200), guessed(names, 2000)) == ("p" * 8, "m" * 8)


def test_the_users_word_holds():
    assert guessed(["gpt-4o", "ana"], kinds={"gpt-4o": "person", "ana": "rule"}) == "pr"
