"""Ordinary files are read with no question, and lose no source."""

from itertools import product

import numpy as np
import pandas as pd

from eotdash.readers.read import read_table
from tests.readers.kinds.files import by_item, check, each, team

SHAPES = (
    lambda t: t.long,
    lambda t: t.long.set_axis(["id", "worker", "answer"], axis=1).assign(seconds=5),
    lambda t: t.table(),
    lambda t: t.table(text=t.text).rename(columns={"id": "item"}),
    lambda t: {f"{who}.csv": rows[["item", "label"]] for who, rows in t.long.groupby("source")},
)


def with_source(t, name, votes):
    t.wide[name] = votes
    return t


def sparse(t, share):
    t.wide = t.wide.where(t.rng.random(t.wide.shape) < share).dropna(axis=1, how="all")
    return t


def nearly(t, votes, changed):
    others = {name: next(c for c in sorted(set(t.truth)) if c != name) for name in set(votes)}
    return votes.where(np.arange(len(votes)) % (len(votes) // changed) != 3, votes.map(others))


def runs(seed, header):
    t = team(seed, ["heron", "otter"], items=60)
    t.wide = pd.DataFrame(
        {
            header.format(m, n): t.wide[m].where(t.rng.random(60) < 0.9, t.truth)
            for m in t.wide
            for n in (1, 2, 3)
        }
    )
    return t


def rules(seed):
    t = team(seed, classes=("ham", "spam"), items=60)
    fired = {
        f"{side}_{cue}": t.truth.where((t.truth == side) & (t.rng.random(60) < 0.4))
        for side in ("ham", "spam")
        for cue in ("link", "count")
    }
    t.wide = pd.DataFrame(fired)
    return t


@each(
    "make",
    lambda seed: team(seed, items=3),
    lambda seed: team(seed, ["mira", "otto"], items=5),
    lambda seed: team(seed, ["mira", "otto"], "01", items=40),
    lambda seed: team(seed, list("abcdefgh"), items=4),
    lambda seed: team(seed, skill=0),
    lambda seed: team(seed, list("abcde"), "12345", skill=0.1),
    lambda seed: team(seed, list("abcd"), "012", items=12, skill=0),
    lambda seed: team(seed, skill=1),
    lambda seed: sparse(team(seed, [f"w{n}" for n in range(90)], items=20), 0.1),
    lambda seed: team(seed, [f"A{n}X" for n in range(60)], "ABCDE", items=12, skill=0.2),
    lambda seed: with_source(t := team(seed), "quinn", t.wide["mira"]),
    lambda seed: with_source(with_source(t := team(seed), "m2", t.wide["mira"]), "m3", t.wide["mira"]),
    lambda seed: with_source(t := team(seed, items=60), "quinn", nearly(t, t.majority, 2)),
    lambda seed: with_source(t := team(seed, items=100), "oracle", t.truth),
    lambda seed: with_source(team(seed), "lazy", "size"),
    lambda seed: with_source(t := team(seed, classes="01"), "contrary", t.truth.map({"0": "1", "1": "0"})),
    lambda seed: team(seed, ["expert_1", "expert_2", "novice"]),
    lambda seed: team(seed, ["gpt_cot", "gpt_direct", "llama_cot", "llama_direct"]),
    lambda seed: team(seed, ["big_cold", "big_warm", "small_cold", "small_warm"]),
    lambda seed: team(seed, ["Anna Berg", "Anna Holm", "Erik Berg", "Erik Holm"], skill=0.3),
    lambda seed: team(seed, ["lf_count", "lf_mean", "has_link", "is_short", "soft_words"], "01"),
    lambda seed: runs(seed, "{}_{}"),
    lambda seed: runs(seed, "{} run {}"),
    rules,
)
@each("shape", *SHAPES)
def test_it_is_read_as_it_is(seed, make, shape):
    t = make(seed)
    check(shape(t), t)


@each(("column", "is_wide"), *product(("run", "Trial", "seed", "sample", "k"), (False, True)), (None, False))
def test_runs_that_are_repeated(t, column, is_wide):
    again = [
        t.wide.where(t.rng.random(t.wide.shape) < 0.85, t.truth, axis=0).rename_axis("item") for _ in range(3)
    ]
    rows = pd.concat(again, keys=[1, 2, 3], names=["n"]).reset_index()
    long = rows.melt(["n", "item"], var_name="source", value_name="label")
    table = rows if is_wide else long.rename(columns={"source": "model"})
    check(table.rename(columns={"n": column}) if column else table.drop(columns="n"), long)


@each("names", ("round1", "round2"), ("before", "after"), ("may", "june"), ("2025-01-10", "2025-02-10"))
@each("shape", SHAPES[0], SHAPES[2])
def test_a_second_round_on_the_same_items(t, names, shape):
    again = team(0)
    again.wide = t.wide.where(t.rng.random(t.wide.shape) < 0.5, t.truth, axis=0)
    check({f"{names[0]}.csv": shape(t), f"{names[1]}.csv": shape(again)}, pd.concat([t.long, again.long]))


def test_sources_with_strong_habits_are_not_taken_for_items(seed):
    t = team(seed, [f"m{n}" for n in range(14)], items=24)
    for name in list(t.wide)[:8]:
        t.wide[name] = t.rng.choice(sorted(set(t.truth)))
    check(t.table(), t)
    check(t.table().rename(columns={"id": "image"}), t)
    check(t.wide.to_csv(), t, may_ask=True)
    check(t.long.to_csv(header=False, index=False), t, may_ask=True)


@each("shape", (3, 3), (6, 40), (30, 30), (200, 4))
@each("gap", -1, np.nan)
def test_a_frame_with_no_ids(seed, shape, gap):
    t = sparse(team(seed, [f"lf{n}" for n in range(shape[1])], (0, 1, 2), shape[0]), 0.8)
    t.wide = t.wide.reset_index(drop=True)
    votes = read_table(t.wide.astype(float).fillna(gap)).votes.to_frame()
    assert by_item(votes, False) == by_item(t.long, False)
