"""Seeded draws of features that meet. Every table, report and sentence must come out, with no warning."""

import re

import numpy as np
import pandas as pd
import pytest

import eotdash
from eotdash.cli.main import main
from eotdash.reports import plans
from eotdash.reports.team import Reports
from tests.simulated import raters

NOT_A_FIGURE = re.compile(r"\b(nan|inf|NaN|None)\b|<NA>")


def simulate(rng, items, sources, classes):
    """A long table of votes on the grades 1, 2, …, and each item's true grade."""
    truth, other = rng.integers(classes, size=(2, items, 1))
    shape, kind = (items, sources), rng.choice(["plain", "camps", "camps", "rules", "sparse", "copies"])
    swayed = (np.arange(sources) >= sources // 3) & (rng.random(shape) < 0.75) & (kind == "camps")
    seen = np.where(swayed, other, truth)
    table = np.where(rng.random(shape) < 0.85, seen, rng.integers(classes, size=shape))
    if kind == "copies":
        table[:, -1] = table[:, 0]
    cast = rng.random(shape) < (0.3 if kind == "sparse" else rng.choice([0.9, 1]))
    if kind == "rules":
        cast &= table == np.arange(sources) % classes
    cast[0], table[0] = True, table[0] if kind != "rules" else np.arange(sources) % classes
    item, source = np.nonzero(cast)
    votes = pd.DataFrame({"item": item, "source": source, "label": table[cast] + 1})
    if rng.random() < 0.25:
        again = votes.sample(frac=0.3, random_state=0)
        votes = pd.concat([votes, again.assign(label=rng.permutation(again["label"].tolist()))])
    return votes.assign(item="i" + votes["item"].astype(str), source="s" + votes["source"].astype(str)), truth


def options(rng, votes, truth, classes):
    """Each feature is on now and then."""
    sources, items = list(votes["source"].unique()), [f"i{row}" for row in range(len(truth))]
    known = pd.DataFrame({"item": items, "label": truth[:, 0] + 1})
    members = sources[: rng.integers(1, max(len(sources) // 2, 1) + 1)]
    roster = pd.DataFrame({"source": sources, "group": np.where(np.isin(sources, members), "people", "llms")})
    offered = {
        "ordered": True,
        "reference": members if len(sources) > 1 else [],
        "groups": roster.assign(name=[*sources[:-1], "renamed"]),
        "gold": known.sample(frac=rng.choice([0.4, 1]), random_state=1),
        "anchor": known.sample(frac=rng.choice([0.4, 1]), random_state=2).assign(sample="random"),
        "exclude": sources[: rng.integers(len(sources))][:2],
        "default_class": 1,
    }
    chosen = {name: value for name, value in offered.items() if rng.random() < 0.45}
    return chosen | {
        "items": pd.DataFrame({"item": [*items, "unvoted"], "text": "words"}),
        "classes": list(range(1, classes + 1)),
        "repeats": "all",
    }


def check_everything(result, votes, folder):
    diagnosis = result.diagnosis
    assert result.soft_labels.sum(axis=1) == pytest.approx(1, abs=1e-4)
    assessed = result.sources[result.sources["rank"].notna()]
    for table in (assessed, result.groups):
        for name in {"health", "accuracy", "error"}.intersection(table):
            assert table[name].between(table[f"{name}_low"], table[f"{name}_high"]).all()
    assert result.costs[result.costs["source"].isin(assessed["source"])].notna().all(axis=None)
    assert diagnosis.pruner.curve.notna().all(axis=None)
    assert set(result.rules["source"]) <= set(result.sources["source"])
    assert set(result.check(5)["item"]) <= set(result.items)

    said = [*result.summary["warnings"], str(plans.pruning(diagnosis)), *result.findings.to_numpy().flat]
    said += [re.sub(r"(?s)<(style|svg).*?</\1>", "", text.decode()) for _, text in Reports(diagnosis).files()]
    assert not [found for text in said for found in NOT_A_FIGURE.findall(text)]

    result.save(folder)
    loaded = eotdash.load(folder)
    pd.testing.assert_frame_equal(loaded.sources, result.sources)
    pd.testing.assert_frame_equal(loaded.labels, result.labels)
    again = loaded.predict(votes, repeats="all").labels.set_index("item")
    own = result.labels.set_index("item")[diagnosis.votes.known.anchors.labels < 0]
    shared = own.index.intersection(again.index)
    pd.testing.assert_frame_equal(again.loc[shared], own.loc[shared], atol=1e-4)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(12))
def test_features_meet(seed, tmp_path):
    items, sources, classes = [(80, 8, 3), (80, 8, 3), (2, 2, 3), (2, 1, 3)][seed % 4]
    rng = np.random.default_rng(seed)
    votes, truth = simulate(rng, items, sources, classes - (classes > 2 and rng.random() < 0.2))
    chosen = options(rng, votes, truth, classes)
    check_everything(eotdash.fit(votes, **chosen), votes, tmp_path / "out")

    reading = {name: chosen[name] for name in chosen.keys() - {"gold", "anchor", "exclude"}}
    agreement = eotdash.agreement(votes, **reading)
    assert not NOT_A_FIGURE.findall(" ".join([agreement.summary, agreement.paragraph, agreement.table()]))


@pytest.mark.parametrize("members", [1, 3])
@pytest.mark.parametrize(("slope", "flag"), [(-1, "reverses the scale"), (0.4, "avoids the ends")])
def test_habits_go_by_the_reference_and_not_by_the_many(members, slope, flag):
    habits = dict.fromkeys(("ann", "bob", "cy"), (0, 1, 0.6))
    habits |= {f"llm {n}": (0, slope, 0.3) for n in range(5)}
    result = eotdash.fit(raters(habits, 200)[0], ordered=True, reference=list(habits)[:members])
    flags = result.sources.set_index("source")["flags"]
    assert flags[["bob", "cy"]].tolist() == ["", ""]
    assert flags.filter(like="llm").str.contains(flag).all()


def test_a_class_balance_stays_in_sorted_order_when_the_classes_are_taken_for_a_scale(tmp_path):
    words = raters(dict.fromkeys("abcd", (0, 0.6, 0.5)), 80)[0].clip(3, 5)
    words = words.replace({3: "low", 4: "medium", 5: "high"}).rename_axis("item").reset_index()
    words.to_csv(tmp_path / "votes.csv", index=False)
    main(["fit", f"{tmp_path}/votes.csv", f"--out={tmp_path}/out", "--class-balance=0.2,0.3,0.5"])
    for result in (eotdash.fit(words, class_balance=[0.2, 0.3, 0.5]), eotdash.load(tmp_path / "out")):
        assert result.classes == ("low", "medium", "high")
        assert result.summary["settings"]["class_balance"] == [0.3, 0.5, 0.2]
