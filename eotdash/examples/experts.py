"""Three simulated experts and five simulated LLM judges grade summaries from 1 to 5."""

from dataclasses import replace

import numpy as np
import pandas as pd

from eotdash.votes import Votes

ITEMS, SEEN_BY_EXPERTS = 600, 300
TOPICS = ("news", "science", "law")
# How far each is moved by polish instead of substance, how lenient it is, and how noisy.
SOURCES = {
    "expert 1": (0, 0, 0.5),
    "expert 2": (0, 0.1, 0.55),
    "expert 3": (0, -0.1, 0.6),
    "judge 1": (0.1, 0, 0.4),
    "judge 2": (0.6, 0.5, 0.4),
    "judge 3": (0.7, 0.6, 0.45),
    "judge 4": (0.7, 0.9, 0.4),
    "judge 5": (0.8, 0.5, 0.5),
}


def load() -> Votes:
    """The experts have graded half of the items. Every judge does worse on law."""
    rng = np.random.default_rng(0)
    (substance, polish), topic = rng.normal(0, 1.1, (2, ITEMS)), rng.choice(TOPICS, ITEMS)
    items, tables = [f"summary {number:03}" for number in range(1, ITEMS + 1)], []
    for name, (swayed, leniency, noise) in SOURCES.items():
        is_judge = name.startswith("judge")
        seen = np.sqrt(1 - swayed**2) * substance + swayed * polish + 3 + leniency
        grade = (
            np.rint(seen + rng.normal(0, noise * (1 + is_judge * (topic == "law")))).clip(1, 5).astype(int)
        )
        table = pd.DataFrame({"item": items, "source": name, "label": grade.astype(str)})
        tables.append(table if is_judge else table.head(SEEN_BY_EXPERTS))
    votes = Votes.from_frame(pd.concat(tables)).with_columns(pd.DataFrame({"topic": topic}, dtype="str"))
    roster = (
        replace(votes.roster, margin=0.2)
        .with_groups({name: name.split()[0] + "s" for name in SOURCES})
        .with_kinds({name: "model" if name.startswith("judge") else "person" for name in SOURCES})
        .with_reference([name for name in SOURCES if name.startswith("expert")])
    )
    return replace(votes, roster=roster, question=replace(votes.question, ordered=True))
