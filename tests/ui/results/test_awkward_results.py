"""Label sets that break other tools, fitted for real and read off the pages."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import sem

from eotdash.analysis.labels import items
from eotdash.analysis.labels.items import label_overview
from eotdash.settings import Settings
from eotdash.votes import Votes
from eotdash.workspace.fitting import fit_project, fit_votes
from tests.changing import changed
from tests.driving import said
from tests.reading import read_files

ANESTHESIA = Path(__file__).parents[4] / "shared/datasets/anesthesia/labels.csv"


def as_votes(matrix):
    """Items by sources, with -1 for no vote."""
    item, source = np.nonzero(matrix >= 0)
    frame = pd.DataFrame({"item": item, "source": source, "label": matrix[item, source]}).astype(str)
    return Votes.from_frame(frame, *([str(n) for n in range(size)] for size in matrix.shape))


def fitted(matrix):
    return fit_votes(as_votes(matrix), Settings())


def noisy(truth, accuracies, rng):
    return np.where(
        rng.random((len(truth), len(accuracies))) < accuracies, truth[:, None], 1 - truth[:, None]
    )


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def show(shelf, open_page):
    def show_(votes, *names, **settings):
        project = shelf.create(votes, "Awkward", Settings(**settings))
        fit_project(project, project.request())
        apps = [open_page(name) for name in names]
        assert not any(app.exception or app.error for app in apps)
        return apps

    return show_


@pytest.mark.parametrize(("sources", "exclude"), [(2, ()), (3, ("2",))])
def test_fewer_than_three_sources_are_counted_but_not_ranked(show, rng, sources, exclude):
    """snorkel#1426"""
    votes = as_votes(noisy(rng.integers(2, size=50), [0.9, 0.7, 0.8][:sources], rng))
    health, pruning, *_ = show(votes, "health", "pruning", "costs", "labels", exclude=exclude)
    assert "can't tell the sources' quality apart" in said(health)
    assert "it takes a third" in said(health)
    assert "ranks first" not in said(health)
    assert set(health.dataframe[0].value["votes"]) == {50}
    assert "accuracy" not in health.dataframe[0].value
    assert "No pruning is suggested" in said(pruning)


def test_votes_with_none_against_keep_their_class(rng):
    """snorkel#1487"""
    truth = rng.random(500) < 0.3
    fires = ~truth & (rng.random(500) < 0.6) | (rng.random(500) < 0.05)
    copies = np.where(fires[:, None] ^ (rng.random((500, 6)) < 0.02), 0, -1)
    sparse = np.where(rng.random((500, 2)) < np.where(truth, 0.2, 0.01)[:, None], 1, -1)
    overview = label_overview(fitted(np.hstack([copies, sparse])).labelling.answers)
    answers = overview.answers
    unopposed = (answers.counts[:, 0] > 0) & (answers.counts[:, 1] == 0)
    assert unopposed.sum() > 200
    assert (answers.label[unopposed] == 0).all()
    only_ones = (answers.counts[:, 0] == 0) & (answers.counts[:, 1] > 0)
    assert set(overview.lists[items.UNSUPPORTED]) == set(np.flatnonzero(only_ones & (answers.label == 0)))


def test_a_label_that_got_no_vote_is_counted_and_listed(show, rng):
    """snorkel#1487: here by right, from a source that is reliably wrong and alone on the last two items."""
    matrix = noisy(rng.integers(2, size=50), [0.95, 0.95, 0.95, 0.02], rng)
    matrix[48:, :3] = -1
    (labels,) = show(as_votes(matrix), "labels")
    assert "On 2 items the model chose a class that no source voted for" in said(labels)
    labels.pills[0].set_value(items.UNSUPPORTED).run()
    assert set(labels.dataframe[0].value["item"]) == {"48", "49"}


def test_equal_sources_that_disagree_tie():
    """snorkel#1422"""
    agreed = [[label] * 3 for label in (0, 1)] * 20
    mirrored = [[1, 0, -1], [-1, 1, -1]]
    table = fitted(
        np.array([[0, 1, -1], [-1, -1, -1], [0, -1, -1], *mirrored, *agreed])
    ).labelling.answers.table()
    assert list(table["status"][:3]) == ["tie", "no_votes", "decided"]
    assert list(table["label"][:3].fillna("")) == list(table["majority"][:3].fillna("")) == ["", "", "0"]


def test_a_source_that_overlaps_with_nobody_cannot_be_assessed(show, rng):
    """snorkel#1537"""
    truth, matrix = rng.choice([233, 364, 706], 1000), np.full((1000, 15), -1)
    matrix[np.arange(1000), np.arange(1000) % 15] = truth
    shared = np.flatnonzero(np.arange(1000) % 15 == 0)[:20]
    matrix[shared, 1:4] = truth[shared, None]
    health, *_ = show(as_votes(matrix), "health", "costs", "pruning")
    assert set(health.dataframe[0].value.dropna(subset="accuracy")["source"]) == set("0123")
    assert "5 more can't be assessed" in said(health)


def test_no_difference_from_majority_vote_is_a_result(show, shelf, open_page, rng):
    """snorkel#1073"""
    truth = (rng.random(2000) < 0.15).astype(int)
    matrix = noisy(truth, [0.85, 0.92, 0.86], rng)
    votes = changed(as_votes(matrix), gold=truth.astype(np.int32))
    (labels,) = show(votes, "labels")
    (project,) = shelf.projects()
    majority = (matrix.sum(axis=1) >= 2).astype(int)
    model = project.diagnosis(project.shown_fit()).labelling.answers.table()["label"].astype(float)
    departures = (model.notna() & (model != majority)).sum()
    sentence = f"depart from majority vote on {departures} item" if departures else "No label goes against"
    assert sentence in said(labels)
    assert labels.metric[1].value == f"{np.mean(majority == truth):.1%}"
    gains = np.where(model.isna(), 0.5, model == truth) - (majority == truth)
    low, high = map(float, re.search(r"points \(90% interval (\S+) to (\S+)\)", said(labels)).groups())
    assert (low, high) == pytest.approx(
        100 * (gains.mean() + np.array([-1.645, 1.645]) * sem(gains)), abs=0.2
    )

    gold = np.where(model == majority, truth, -1).astype(np.int32)
    project.change_votes(lambda _: changed(votes, gold=gold))
    assert "those items alone" in said(open_page("labels"))
    project.change_votes(lambda votes: votes.with_known(votes.known.as_random_sample()))
    assert "no clear difference" in said(open_page("labels"))


@pytest.mark.skipif(not ANESTHESIA.exists(), reason="needs the anesthesia set")
def test_gold_used_to_fit_never_scores():
    """rater#184"""
    votes = read_files([("labels.csv", ANESTHESIA.read_bytes())]).votes
    gold = dict.fromkeys(votes.items.names[:5], votes.classes[0])
    fit = fit_votes(votes.with_gold(gold).with_anchors(dict(list(gold.items())[:3])), Settings())
    assert fit.measures.against_majority.gain.items == 2
    assert sorted(fit.sources.sort_values("rank")["gold_votes"]) == [5] * 5
