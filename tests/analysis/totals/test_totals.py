"""Totals on simulated judges, who flatter one of three systems."""

import io
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from scipy.stats import binomtest

import eotdash
from eotdash.cli.main import main
from tests.driving import press, said

pytestmark = pytest.mark.slow

RNG, ITEMS = np.random.default_rng(0), 1500
SYSTEM = np.array(["old", "new", "wordy"])[np.arange(ITEMS) % 3]
RIGHT = RNG.random(ITEMS) < pd.Series(SYSTEM).map({"old": 0.5, "new": 0.75, "wordy": 0.45}).to_numpy()
FOOLED = (SYSTEM == "wordy") & (RNG.random(ITEMS) < 0.6)
VOTES = pd.DataFrame(
    {f"gpt-{n}": np.where((RIGHT | FOOLED) ^ (RNG.random(ITEMS) < 0.1), "right", "wrong") for n in range(3)}
)
TRUTH = pd.Series(np.where(RIGHT, "right", "wrong"), map(str, range(ITEMS)))
ABOUT = pd.DataFrame({"item": TRUTH.index, "system": SYSTEM, "note": [f"remark {n}" for n in range(ITEMS)]})
TRUE_SHARE = pd.Series(RIGHT).groupby(SYSTEM).mean()


@cache
def blind(judges=3):
    return eotdash.fit(VOTES.iloc[:, :judges].to_numpy(), items=ABOUT)


def filled(result, count, aim):
    sheet = result.check(count, aim=aim)
    return result.with_known(anchor=sheet.assign(label=sheet["item"].map(TRUTH)))


def of_right(table):
    return table[table["class"] == "right"].set_index("slice")


@pytest.mark.parametrize("judges", [1, 3])
@pytest.mark.parametrize("aim", ["random", "totals"])
def test_known_labels_undo_the_judges_flattery(judges, aim):
    table = of_right(filled(blind(judges), 200, aim).totals(by="system"))
    assert list(table.index) == ["", "new", "old", "wordy"]
    assert table["raw"]["wordy"] > TRUE_SHARE["wordy"] + 0.2
    # A count of 67 labels has a standard error of 0.06.
    assert table["value"][1:].to_numpy() == pytest.approx(TRUE_SHARE.to_numpy(), abs=0.13)
    assert table["value"][""] == pytest.approx(table["value"][1:].mean())


def test_with_every_label_known_the_totals_are_counts_and_more_like_them_are_binomial():
    known = blind().with_known(gold=TRUTH)
    these, more = (of_right(known.totals(by="system", like_these=each))[1:] for each in (False, True))
    for end in ("value", "low", "high"):
        np.testing.assert_allclose(these[end], TRUE_SHARE)
    for system, row in more.iterrows():
        exact = binomtest(RIGHT[system == SYSTEM].sum(), ITEMS // 3).proportion_ci(0.9)
        assert (row["low"], row["high"]) == pytest.approx(tuple(exact), abs=0.01)


def test_comparisons_are_the_differences_of_the_totals():
    result = filled(blind(), 200, "totals")
    value, pairs = of_right(result.totals(by="system"))["value"], result.compare("system")
    assert list(pairs) == ["slice", "other", "class", "difference", "low", "high"]
    pairs = pairs[pairs["class"] == "right"].set_index(["slice", "other"])
    assert pairs["difference"].tolist() == pytest.approx(
        [value[one] - value[other] for one, other in pairs.index]
    )
    assert pairs["low"]["new", "old"] > 0


def test_picked_labels_narrow_no_total():
    before = of_right(blind().totals()).iloc[0]
    after = of_right(blind().with_known(anchor=TRUTH[TRUTH == "wrong"][:30]).totals()).iloc[0]
    assert after["value"] == pytest.approx(before["value"], abs=0.02)
    assert after["high"] - after["low"] > 0.8 * (before["high"] - before["low"])


def test_a_handful_of_items_get_a_wide_interval():
    about = ABOUT.assign(system=np.where(np.arange(ITEMS) < 4, "rare", "usual"))
    table = of_right(eotdash.fit(VOTES.to_numpy(), items=about).totals(by="system", like_these=True))
    assert table["high"]["rare"] - table["low"]["rare"] > 0.5


@pytest.mark.parametrize(("column", "cause"), [("note", "free text or an id"), ("colour", "no item column")])
def test_a_column_that_makes_no_slices_is_refused(column, cause):
    with pytest.raises(eotdash.InputError, match=cause):
        blind().totals(by=column)


def test_a_scale_has_a_mean():
    level = np.random.default_rng(1).integers(1, 5, 400)
    grades = pd.DataFrame(
        {name: level + (np.arange(400) % every == 0) for name, every in zip("abc", (3, 5, 7), strict=True)}
    )
    table = eotdash.fit(grades.to_numpy(), ordered=True, gold=level).totals().set_index("class")
    assert (table["value"]["score"], table["raw"]["score"]) == pytest.approx(
        (level.mean(), grades.mean(axis=None))
    )


def test_the_command_prints_the_same_and_says_it(tmp_path, capsys):
    result = filled(blind(), 100, "totals")
    result.save(tmp_path)
    assert main(["totals", str(tmp_path), "--by", "system"]) == 0
    out, err = capsys.readouterr()
    printed = pd.read_csv(io.StringIO(out), keep_default_na=False)
    assert list(printed)[:5] == ["slice", "class", "value", "low", "high"]
    np.testing.assert_allclose(printed["value"], result.totals(by="system")["value"], atol=1e-6)
    assert "'new'" in err
    assert "about these 1,500 items" in err
    assert main(["totals", str(tmp_path), "--compare"]) == 2


def test_the_page_says_that_votes_cannot_fix_a_total(save_project, open_page):
    save_project(blind().diagnosis)
    app = open_page("labels", tab="Totals")
    assert "They are wide, since votes can't show" in said(app)
    assert "Not yet clear whether" in said(app.selectbox[0].set_value("By system").run())


def matches(items=1200):
    """Four systems in order of strength. The third meets the first most often, which lowers its raw rate."""
    rng, strength = np.random.default_rng(2), np.array([1.5, 0.5, 0, -0.4])
    sides = np.array([[0, 2], [2, 0], [0, 2], [1, 3], [3, 1], [2, 3], [0, 1]])[rng.integers(7, size=items)]
    first_wins = rng.random(items) < expit(strength[sides] @ [1, -1])
    votes = np.where(first_wins[:, None] ^ (rng.random((items, 3)) < 0.15), "model_a", "model_b")
    names = np.array(["w", "x", "y", "z"])
    about = pd.DataFrame({"item": range(items), "model_a": names[sides[:, 0]], "model_b": names[sides[:, 1]]})
    true_rates = (expit(strength[:, None] - strength).sum(axis=1) - 0.5) / 3
    return votes, about, pd.Series(true_rates, names), np.where(first_wins, "model_a", "model_b")


def test_win_rates_allow_for_whom_a_system_met():
    votes, about, true_rates, truth = matches()
    result = eotdash.fit(votes, items=about)
    rates = result.win_rates(like_these=True).set_index("system").sort_index()
    assert true_rates.between(rates["low"], rates["high"]).all()

    checked = result.with_known(anchor=dict(enumerate(truth[:200])), random_sample=True)
    rates = checked.win_rates(like_these=True).set_index("system").sort_index()
    assert rates["rank"].tolist() == [1, 2, 3, 4]
    # Each system has 350 matches or more: a standard error of 0.03.
    assert rates["win_rate"].to_numpy() == pytest.approx(true_rates.to_numpy(), abs=0.07)
    assert rates["raw"]["y"] < rates["win_rate"]["y"]


def test_win_rates_need_two_systems():
    with pytest.raises(eotdash.InputError, match="system_a and system_b"):
        blind().win_rates()


def test_check_shows_the_comparison_that_labels_showed(save_project, open_page):
    save_project(blind().diagnosis)
    app = open_page("labels", tab="Totals").selectbox[0].set_value("By system").run()
    (sentence,) = [line.removeprefix("#### ") for line in said(app).splitlines() if "Not yet clear" in line]
    assert sentence in said(press(app, "Narrow them on Check"))


def test_a_sheet_does_not_say_which_system_wrote_an_answer():
    votes, about, *_ = matches(200)
    sheet = eotdash.fit(votes, items=about.assign(topic="maths")).check(5)
    assert list(sheet) == ["item", "topic", "label", "sample"]
