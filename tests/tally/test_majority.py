from statistics import multimode

from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from eotdash.tally.majority import majority_labels, vote_counts
from eotdash.votes import UNKNOWN
from tests.changing import changed
from tests.coached import matrix_votes


@settings(derandomize=True, deadline=None, max_examples=30)
@given(arrays(int, (8, 4), elements=st.integers(-1, 2), fill=st.nothing()), st.sampled_from([UNKNOWN, 2]))
def test_the_majority_is_the_mode_and_a_tie_stays_a_tie(table, default):
    votes = matrix_votes(table, 3)
    votes = changed(votes, default_class=None if default == UNKNOWN else votes.classes[default])
    counts = vote_counts(votes)
    found = zip(majority_labels(counts, votes.question), votes.question.majority(counts), strict=True)
    for row, (label, shares) in zip(table, found, strict=True):
        modes = multimode(row[row >= 0]) or ([0, 1, 2] if default == UNKNOWN else [default])
        assert label == (modes[0] if len(modes) == 1 else UNKNOWN)
        assert shares.tolist() == [(code in modes) / len(modes) for code in range(3)]
