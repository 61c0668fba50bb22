"""Findings from real fits."""

from dataclasses import replace

import numpy as np

from benchmarks.feedback import judged_teams
from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.findings.review import Review
from eotdash.analysis.sources.standard import SETTLED
from eotdash.examples import rules, team
from eotdash.examples.habits import sound
from eotdash.settings import Settings
from eotdash.tally.sources.profiles import profile
from eotdash.votes import Origin
from eotdash.workspace.fitting import fit_votes
from tests.changing import changed
from tests.coached import checked_by_truth, matrix_votes, team_fit, voting


def test_the_example_shows_every_planted_fault_and_no_other():
    found = team_fit().review
    assert {(each.source, each.kind.flag) for each in found.findings} == set(team.PLANTED.items())
    assert [confusion.classes for confusion in found.team_confusions] == [("billing", "refund")]
    assert all(str(each.headline) and str(each.evidence) for each in found.findings)


def test_planted_faults_are_found_and_sound_sources_left_alone():
    sources = judged_teams([(4, 12, 5)], range(7))
    sound_ones = sources["role"] == "sound"
    assert sources[~sound_ones]["role"].nunique() == 7
    assert sources[~sound_ones]["named"].mean() >= 0.9
    assert sources[sound_ones]["flags"].ne("").mean() <= 0.05


def test_a_vote_is_checked_only_where_the_others_are_sure():
    checks = team_fit().review.checks
    assert ((checks.sureness < SETTLED) & (checks.support > 0)).sum() > 50
    assert checks.sureness[checks.checked].min() >= SETTLED


def test_a_rule_that_votes_one_class_on_nearly_everything_is_flagged():
    """snorkel#1713"""
    rng = np.random.default_rng(0)
    truth = rng.integers(2, size=1000)
    narrow = [np.where(rng.random(1000) < np.where(truth == c, 0.25, 0.01), c, -1) for c in (0, 1, 1, 0, 1)]
    broad = np.where(rng.random(1000) < 0.95, 0, -1)
    found = fit_votes(matrix_votes(np.transpose([*narrow, broad])), Settings()).review
    assert [(each.source, each.kind.flag) for each in found.faults] == [("5", "near-constant")]


def test_the_rules_example_has_a_blind_rule_a_broad_one_and_a_double():
    votes = rules.load()
    found = Review(replace(checked_by_truth(votes, votes.known.gold.labels), profiles=profile(votes)))
    assert {(each.source, each.kind.flag) for each in found.faults} >= {
        ("says great", "conflicts"),
        ("under 110 characters", "near-constant"),
        ("says subscribe", "copies"),
    }
    assert "302 of 302 (100%) of its items" in str([each.evidence for each in found.about("says subscribe")])


def test_copies_are_flagged_and_neither_outvote_nor_outrank():
    """snorkel#1641"""
    truth, table = voting([sound(2, 0.8)] * 3 + [sound(2, 0.6)], items=300)
    table = table[:, [0, 1, 2, 3, 3, 3, 3]]
    fit = fit_votes(matrix_votes(table), Settings())
    assert ["copies" in flag for flag in fit.review.flags] == [False] * 3 + [True] * 4
    assert set(fit.sources.sort_values("rank")["source"][:3]) == {"0", "1", "2"}
    outvoted = (table[:, :3] != table[:, [3]]).all(axis=1)
    assert (fit.labelling.answers.soft.argmax(axis=1)[outvoted] == table[outvoted, 0]).all()
    assert (fit.labelling.answers.soft.argmax(axis=1) == truth).mean() > 0.85


def rediagnosed(**changes):
    return Diagnosis.of(changed(team_fit().votes, **changes), team_fit().posterior).review


def test_without_times_both_copies_are_flagged():
    votes = team_fit().votes
    flagged = dict(zip(votes.sources, rediagnosed(time=np.full_like(votes.time, "NaT")).flags, strict=True))
    assert [flagged[name] for name in (team.COPIED, "annotator 13", "annotator 09")] == [
        "copies",
        "copies",
        "",
    ]


def test_nobody_is_checked_against_their_own_vote_or_their_copys():
    votes, before = team_fit().votes, team_fit().review.checks
    own = np.isin(votes.source, [votes.sources.index(name) for name in (team.COPIED, "annotator 13")])
    after = rediagnosed(label=np.where(own, (votes.label + 1) % 5, votes.label)).checks
    assert (before.others[own] == after.others[own]).all()
    assert (before.support[own] == after.support[own]).all()


def test_items_from_meetings_change_no_count():
    votes = team_fit().votes
    reviewed = rediagnosed(anchor=np.zeros_like(votes.known.anchors.labels), origin=Origin.PICKED)
    assert (reviewed.checks.table == team_fit().review.checks.table).all()


def test_the_order_of_the_rows_changes_no_finding():
    votes = team_fit().votes
    order = np.random.default_rng(0).permutation(len(votes))
    shuffled = {name: getattr(votes, name)[order] for name in ("item", "source", "label", "batch", "time")}
    assert rediagnosed(**shuffled).findings == team_fit().review.findings
