"""A quick classifier on the items' words, taught by the fit's own labels, as one more witness.

It is complement naive Bayes (Rennie et al., 2003) on TF-IDF. The texts are dealt into folds by their content,
and each is scored by a classifier that never saw it, nor a copy of it. Nothing but its scores is stored: it
is taught again when new texts come.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from eotdash.arrays import Floats, Rows
from eotdash.calibration.consensus import Consensus
from eotdash.progress import Progress, unwatched
from eotdash.votes import Votes

FOLDS, SMOOTHING = 10, 0.3
FEWEST_TEXTS = 50
CLEAR_GAIN = 5.0
"""In log likelihood. Scores that foretell the labels by less than this may do so by luck, and get no say."""
_MOST_WEIGHTS = 5_000_000
"""Terms × classes. Past that, the rarest terms are left out."""
_MOST_TO_SCALE_BY = 200_000


def texts_of(votes: Votes) -> list[str]:
    """Each item's, and "" where it has none."""
    columns = votes.items.columns
    return columns["text"].fillna("").tolist() if "text" in columns else [""] * len(votes.items)


@dataclass(frozen=True, eq=False)
class TextWitness:
    consensus: Consensus

    def scores(self, new_texts: Sequence[str] = (), progress: Progress = unwatched) -> Floats | None:
        """(items + new texts, d) What each text adds to each class's log odds. None if they say nothing."""
        votes = self.consensus.profiles.votes
        if "text" not in votes.items.columns:
            return None
        texts = np.array([*texts_of(votes), *new_texts], object)
        teachers = np.flatnonzero(votes.voted & (texts[: len(votes.items)] != ""))
        labels = self.consensus.probabilities[teachers].argmax(axis=1)
        if len(teachers) < FEWEST_TEXTS or len(set(labels)) < 2:
            return None
        scores = _out_of_fold(texts, teachers, labels, len(votes.classes), progress)
        scores[texts == ""] = 0
        scale = _scale(scores[teachers], labels)
        return (scale * scores).astype(np.float32) if scale else None


def _out_of_fold(texts: np.ndarray, teachers: Rows, labels: Rows, classes: int, progress: Progress) -> Floats:
    """(texts, d) Only the `teachers` have labels, and only they decide which terms count."""
    # Slow to import, and most fits have no text.
    from sklearn.feature_extraction.text import TfidfTransformer
    from sklearn.naive_bayes import ComplementNB

    from eotdash.tally.words import terms_in

    progress(0.1, "Reading the texts")
    table = terms_in(texts.tolist())
    seen = table[teachers].sum(axis=0)
    commonest = np.argsort(-seen, kind="stable")[: min(np.count_nonzero(seen > 1), _MOST_WEIGHTS // classes)]
    scores = np.zeros((len(texts), classes))
    if not len(commonest):
        return scores
    table = table[:, np.sort(commonest)]
    table = TfidfTransformer().fit(table[teachers]).transform(table)

    fold = pd.util.hash_array(texts, categorize=False) % np.uint64(FOLDS)
    for number in np.unique(fold):
        progress(0.6 + 0.4 * number / FOLDS, "Learning from the texts")
        taught, scored = fold[teachers] != number, np.flatnonzero(fold == number)
        if taught.any() and not taught.all():
            classifier = ComplementNB(alpha=SMOOTHING).partial_fit(
                table[teachers[taught]], labels[taught], range(classes)
            )
            scores[scored] = classifier.predict_joint_log_proba(table[scored])
            # A class that is common in this fold is rare in the rest, and the classifier would give that
            # away.
            scores[scored] -= scores[teachers[~taught]].mean(axis=0)
    return scores - scores.mean(axis=1, keepdims=True)


def _scale(scores: Floats, labels: Rows) -> float:
    """What turns the scores into log odds of these labels, or 0 if they don't clearly foretell them."""
    step = max(1, scores.size // _MOST_TO_SCALE_BY)
    scores, labels = scores[::step], labels[::step]
    shares = np.log(np.bincount(labels, minlength=scores.shape[1]) + 0.5)

    def surprise(scale: float) -> float:
        return -log_softmax(shares + scale * scores, axis=1)[np.arange(len(labels)), labels].sum()

    best = minimize_scalar(surprise, bounds=(0, 5 / (scores.std() + 1e-9)), options={"xatol": 1e-3})
    return float(best.x) if surprise(0) - best.fun > CLEAR_GAIN else 0.0
