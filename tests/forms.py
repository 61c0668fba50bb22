"""A simulated form: two questions of three classes, and an answer that ticks any of three options."""

import json
from functools import cache

import numpy as np
import pandas as pd

import eotdash
from eotdash.readers.read import as_tables, read_questions

PEOPLE = ["ana", "ben", "cleo", "dev", "eli"]
OPTIONS = ["price", "staff", "view"]
QUESTIONS = ["fluency", "accuracy", *(f"topics: {option}" for option in OPTIONS)]
WORDS = np.array(["ham", "spam", "eggs"])


def form(items=60, first=0, seed=0):
    """The votes, and the truth by item. Eli is good at fluency, and guesses at accuracy."""
    rng = np.random.default_rng(seed)
    graded, ticks = rng.integers(3, size=(2, items)), rng.random((items, 3)) < 0.4
    ids = [f"i{first + n}" for n in range(items)]

    def table(graded, ticks):
        lists = [json.dumps([o for o, on in zip(OPTIONS, row, strict=True) if on]) for row in ticks]
        return pd.DataFrame(
            {"item": ids, "fluency": WORDS[graded[0]], "accuracy": WORDS[graded[1]], "topics": lists}
        )

    def votes(person):
        wrong = rng.random((2, items)) < [[0.05], [1 if person == "eli" else 0.05]]
        own = np.where(wrong, rng.integers(3, size=(2, items)), graded)
        return table(own, ticks ^ (rng.random((items, 3)) < 0.03)).assign(rater=person)

    return pd.concat(map(votes, PEOPLE), ignore_index=True), table(graded, ticks)


def votes_by_question(frame):
    return {name: each.votes for name, each in read_questions(*as_tables(frame)).items()}


@cache
def fitted():
    return eotdash.fit_questions(form()[0])


def fitted_project(shelf):
    project = shelf.create(fitted().votes, "Reviews")
    for name, each in project.questions().items():
        each.add_fit(each.request(), fitted()[name].diagnosis.posterior)
    return project
