"""What a vote's confidence and an item's text may add, and what they must not cost."""

import subprocess
import sys
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import eotdash
from eotdash.tally.words import terms_in

ITEMS = 1200
RNG = np.random.default_rng(0)
TRUTH = RNG.integers(2, size=ITEMS)
NAMES = np.array(["ham", "spam"])


def judged():
    """Each judge sees the truth through noise of its own, and its confidence is the honest probability."""
    seen = 2 * TRUTH - 1 + RNG.normal(0, 1.2, (3, ITEMS))
    frame = {"item": np.tile(np.arange(ITEMS), 3), "source": np.repeat(["a", "b", "c"], ITEMS)}
    return pd.DataFrame(
        frame | {"label": NAMES[1 * (seen > 0)].ravel(), "confidence": expit(abs(seen) * 1.4).ravel()}
    )


def texts(words):
    """Each class favours its own half of the words."""
    half = len(words) // 2
    picks = RNG.integers(half, size=(ITEMS, 8)) + half * (TRUTH[:, None] ^ (RNG.random((ITEMS, 8)) < 0.3))
    return pd.DataFrame({"item": range(ITEMS), "text": ["".join(row) for row in np.array(words)[picks]]})


VOTES = judged()
PLAIN = VOTES.drop(columns="confidence")
TEXTS = texts([f"w{number} " for number in range(200)])


def accuracy(result, items=slice(None)):
    return (result.soft_labels.argmax(axis=1) == TRUTH)[items].mean()


@cache
def plain():
    return eotdash.fit(PLAIN)


def test_honest_confidences_improve_the_labels_on_any_scale():
    results = [
        eotdash.fit(VOTES.assign(confidence=form(VOTES["confidence"])))
        for form in (abs, np.log, lambda p: 100 * p)
    ]
    assert accuracy(results[0]) > accuracy(plain()) + 0.01
    for other in results[1:]:
        np.testing.assert_allclose(other.soft_labels, results[0].soft_labels, atol=0.01)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda sure: sure.sample(frac=1, random_state=0).to_numpy(),
        lambda sure: 1.5 - sure,
        lambda sure: 0 * sure + 0.9,
        lambda sure: sure.where(VOTES["source"] == "a"),
    ],
    ids=["random", "reversed", "constant", "one source"],
)
def test_other_confidences_cost_under_half_a_point(spoil):
    assert (
        accuracy(eotdash.fit(VOTES.assign(confidence=spoil(VOTES["confidence"])))) > accuracy(plain()) - 0.005
    )


def test_a_saved_result_predicts_with_confidences_and_text_as_it_fitted(tmp_path):
    result = eotdash.fit(VOTES, items=TEXTS)
    result.save(tmp_path)
    loaded, some = eotdash.load(tmp_path), VOTES[VOTES["item"] < 50].merge(TEXTS)
    np.testing.assert_allclose(loaded.soft_labels, result.soft_labels, atol=1e-6)
    np.testing.assert_allclose(loaded.predict(some).soft_labels, result.soft_labels[:50], atol=1e-3)
    for column in ("confidence", "text"):
        assert (
            np.abs(loaded.predict(some.drop(columns=column)).soft_labels - result.soft_labels[:50]).max()
            > 0.02
        )


@pytest.mark.parametrize("script", [0x4E00, 0x0915], ids=["no spaces", "vowel signs"])
def test_items_with_no_vote_get_a_guess_in_any_script(script):
    words = [
        chr(script + number) if script == 0x4E00 else f"{chr(script + number)}\u093f " for number in range(30)
    ]
    result = eotdash.fit(PLAIN[PLAIN["item"] < 900], items=texts(words))
    unvoted = result.labels[900:]
    assert (unvoted["status"] == "no_votes").all()
    assert unvoted["label"].isna().all()
    assert (unvoted["guess"] == NAMES[TRUTH[900:]]).mean() > 0.7
    assert result.check(100)["item"].astype(int).max() >= 900


def test_text_helps_unless_it_is_shuffled_or_turned_off():
    assert accuracy(eotdash.fit(PLAIN, items=TEXTS)) > accuracy(plain())
    shuffled = TEXTS.assign(text=TEXTS["text"].sample(frac=1, random_state=0).to_numpy())
    for result in (eotdash.fit(PLAIN, items=shuffled), eotdash.fit(PLAIN, items=TEXTS, text=False)):
        np.testing.assert_array_equal(result.soft_labels, plain().soft_labels)


def test_the_text_never_sees_the_item_that_it_speaks_on():
    """Each text is a word of its own, twice over. Only its own label could make sense of it."""
    unique = pd.DataFrame(
        {"item": range(2 * ITEMS), "text": [f"word{number % ITEMS}" for number in range(2 * ITEMS)]}
    )
    twice = pd.concat([PLAIN, PLAIN.assign(item=PLAIN["item"] + ITEMS)])
    assert eotdash.fit(twice, items=unique).diagnosis.posterior.text_scores is None


def test_terms_ignore_case_width_and_signs():
    table = terms_in(["Free ＭＯＮＥＹ", "free, money.", "money free", ""]).toarray()
    assert (table[0] == table[1]).all()
    assert (table[0] @ table[2], table[0].sum()) == (2, 3)


@pytest.mark.slow
def test_a_fit_with_no_text_imports_no_classifier():
    code = (
        "import sys, numpy, eotdash; eotdash.fit(numpy.eye(9, 3, dtype=int)).sources; "
        "sys.exit('sklearn' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
