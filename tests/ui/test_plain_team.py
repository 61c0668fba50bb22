"""A simulated team of three with a clean file sees a plain answer, and nothing that it didn't ask for."""

import re

import numpy as np
import pytest

from eotdash.examples.catalog import EXAMPLES
from eotdash.settings import Settings
from eotdash.workspace.fitting import fit_votes
from tests.driving import press, said
from tests.simulated import read, voters

UNASKED = re.compile(r"\b(camps?|plans?|totals?|prices?|gold|anchors?|verdicts?|decisions?)\b", re.I)
LEADS = {
    "data": "600 votes",
    "agreement": "The sources agree",
    "fit": "600 votes from 3 sources",
    "health": "No source is clearly better than another",
    "confusions": "No confusion of",
    "check": "A random item",
    "pruning": "No pruning is suggested",
    "labels": "No label goes against majority vote",
    "coach": "Nobody stands out",
}


@pytest.fixture(scope="module")
def fit():
    return fit_votes(read(voters(np.random.default_rng(1), [0.8] * 3, 200)[0]), Settings())


def on_screen(app):
    """Its sentences, and the words on its tabs and controls."""
    labelled = (*app.tabs, *app.button, *app.toggle, *app.metric, *app.expander, *app.selectbox)
    options = [option for control in app.segmented_control for option in control.options]
    return "\n".join([said(app), *(each.label for each in labelled), *options])


@pytest.mark.parametrize("page", LEADS)
def test_each_page_is_plain(fit, save_project, open_page, page):
    save_project(fit)
    words = on_screen(open_page(page))
    for example in EXAMPLES:  # Data offers them, and they are about other teams.
        words = words.replace(example.description, "")
    assert LEADS[page] in words
    assert not UNASKED.findall(words)


def test_totals_are_one_click_away(fit, save_project, open_page):
    save_project(fit)
    app = press(open_page("labels"), "How many are in each class?")
    assert "% of the items are" in said(app)
    assert "Totals" in [tab.label for tab in app.tabs]


def test_pruning_shows_no_change_before_one_is_made(fit, save_project, open_page):
    save_project(fit)
    app = open_page("pruning")
    assert [metric.label for metric in app.metric] == ["Estimated accuracy", "Votes per item"]
    assert not app.button
    assert "Labels changed" in [metric.label for metric in app.slider[0].set_value(1).run().metric]


@pytest.mark.parametrize("only_ties", [False, True])
def test_a_tie_breakers_low_agreement_is_explained(save_project, open_page, only_ties):
    frame, _ = voters(np.random.default_rng(1), [0.8] * 3, 300)
    if only_ties:
        frame["s02"] = frame["s02"].where(frame["s00"] != frame["s01"])
    save_project(read(frame))
    assert ("`s02` broke ties" in said(open_page("agreement"))) == only_ties
