"""Findings from real fits."""

from dataclasses import replace

import numpy as np

from benchmarks.feedback import judged_teams
from eotdash.analysis.findings.checks import SETTLED, check_votes
from eotdash.analysis.findings.review import diagnose, diagnose_checks, flags
from eotdash.analysis.sources.ranking import ranking
from eotdash.examples import rules, team
from eotdash.examples.habits import sound
from eotdash.posterior import Fit
from eotdash.settings import Settings
from eotdash.tally.copies import find_copies
from eotdash.workspace.fitting import fit_votes
from tests.coached import checked_by_truth, matrix_votes, team_fit, voting


def test_the_example_shows_every_planted_fault_and_no_other():
    found = diagnose(team_fit())
    assert {(each.source, each.kind) for each in found.findings} == set(team.PLANTED.items())
    assert [confusion.classes for confusion in found.team_confusions] == [("billing", "refund")]
    assert all(each.sentence and each.evidence and each.next_step for each in found.findings)


def test_planted_faults_are_found_and_sound_sources_left_alone():
    sources = judged_teams([(4, 12, 5)], range(7))
    sound_ones = sources["role"] == "sound"
    assert sources[~sound_ones]["role"].nunique() == 7
    assert sources[~sound_ones]["named"].mean() >= 0.9
    assert sources[sound_ones]["flags"].ne("").mean() <= 0.05


def test_without_times_both_copies_are_flagged():
    fit = team_fit()
    undated = replace(fit.votes, time=np.full_like(fit.votes.time, np.datetime64("NaT", "s")))
    flagged = dict(zip(fit.votes.sources, flags(Fit(undated, fit.posterior)), strict=True))
    assert [flagged[name] for name in (team.COPIED, "annotator 13", "annotator 09")] == [
        "copies",
        "copies",
        "",
    ]


def test_nobody_is_checked_against_their_own_vote_or_their_copys():
    fit = team_fit()
    own = np.isin(fit.votes.source, [fit.votes.sources.index(name) for name in (team.COPIED, "annotator 13")])
    changed = replace(fit.votes, label=np.where(own, (fit.votes.label + 1) % 5, fit.votes.label))
    before, after = check_votes(fit), check_votes(Fit(changed, fit.posterior))
    assert (before.others[own] == after.others[own]).all()
    assert (before.support[own] == after.support[own]).all()


def test_a_vote_is_checked_only_where_the_others_are_sure():
    checks = check_votes(team_fit())
    assert ((checks.sureness < SETTLED) & (checks.support > 0)).sum() > 50
    assert checks.sureness[checks.checked].min() >= SETTLED


def test_reviewed_items_and_gold_change_no_count():
    fit = team_fit()
    reviewed = replace(fit.votes, anchor=np.zeros_like(fit.votes.anchor), gold=np.ones_like(fit.votes.gold))
    assert (check_votes(Fit(reviewed, fit.posterior)).table == check_votes(fit).table).all()


def test_the_order_of_the_rows_changes_no_finding():
    fit = team_fit()
    order = np.random.default_rng(0).permutation(len(fit.votes))
    shuffled = {
        name: getattr(fit.votes, name)[order] for name in ("item", "source", "label", "batch", "time")
    }
    assert diagnose(Fit(replace(fit.votes, **shuffled), fit.posterior)).findings == diagnose(fit).findings


def test_a_rule_that_votes_one_class_on_nearly_everything_is_flagged():
    """snorkel#1713"""
    rng = np.random.default_rng(0)
    truth = rng.integers(2, size=1000)
    narrow = [np.where(rng.random(1000) < np.where(truth == c, 0.25, 0.01), c, -1) for c in (0, 1, 1, 0, 1)]
    broad = np.where(rng.random(1000) < 0.95, 0, -1)
    found = diagnose(fit_votes(matrix_votes(np.transpose([*narrow, broad])), Settings()))
    assert [(each.source, each.kind) for each in found.faults] == [("5", "near-constant")]


def test_the_rules_example_has_a_blind_rule_a_broad_one_and_a_double():
    votes = rules.load()
    found = diagnose_checks(replace(checked_by_truth(votes, votes.gold), family=find_copies(votes)))
    assert {(each.source, each.kind) for each in found.faults} >= {
        ("says great", "conflicts"),
        ("under 110 characters", "near-constant"),
        ("says subscribe", "copies"),
    }
    assert "302 of 302 (100%) of its items" in found.faults[-1].evidence


def test_copies_are_flagged_and_neither_outvote_nor_outrank():
    """snorkel#1641"""
    truth, table = voting([sound(2, 0.8)] * 3 + [sound(2, 0.6)], items=300)
    table = table[:, [0, 1, 2, 3, 3, 3, 3]]
    fit = fit_votes(matrix_votes(table), Settings())
    assert ["copies" in flag for flag in flags(fit)] == [False] * 3 + [True] * 4
    assert set(ranking(fit)["source"][:3]) == {"0", "1", "2"}
    outvoted = (table[:, :3] != table[:, [3]]).all(axis=1)
    assert (fit.posterior.soft_labels.argmax(axis=1)[outvoted] == table[outvoted, 0]).all()
    assert (fit.posterior.soft_labels.argmax(axis=1) == truth).mean() > 0.85
