"""Scores such as 0 to 100, as they were given. The model needs a few grades, but agreement does not."""

from dataclasses import replace

import numpy as np

from eotdash.votes import Known, Question, Votes
from eotdash.votes.question import numbers_in


def unrounded(votes: Votes) -> Votes:
    """The votes on a scale that has a grade for every score given. With no scores, the votes themselves.

    A vote that kept no score stands at its grade's own number.
    """
    scored = np.isfinite(votes.score)
    if not scored.any() or not votes.question.ordered:
        return votes
    # In the precision of the scores, so that a grade and a score of 0.1 are the same number.
    grades = numbers_in(votes.classes).astype(votes.score.dtype)
    numbers = np.where(scored, votes.score, grades[votes.label])
    if np.isnan(numbers).any():
        return votes
    values, label = np.unique(numbers, return_inverse=True)
    question = Question(tuple(values.astype(str).tolist()), ordered=True)
    return replace(votes, question=question, label=label.astype(np.int32), known=Known(len(votes.items)))
