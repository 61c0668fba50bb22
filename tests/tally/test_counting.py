from collections import Counter

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from eotdash.tally.counting import crosstab, rows_by_code, voices


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 3), st.sampled_from([0, 1, 255, 256, 299])), max_size=20))
def test_counts_and_groups_match_a_plain_loop(pairs):
    item, source = np.array(pairs, np.int32).reshape(-1, 2).T
    counted, table = Counter(pairs), crosstab((4, 300), item, source)
    assert {(i, s): table[i, s] for i, s in np.argwhere(table)} == counted
    voice = voices(item, source)
    assert np.bincount(voice)[voice].tolist() == [counted[pair] for pair in pairs]
    assert [rows.tolist() for rows in rows_by_code(source, 300)] == [
        [row for row, pair in enumerate(pairs) if pair[1] == code] for code in range(300)
    ]
