"""Texts as tables of the words and pairs of words that they hold, in any script."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

LONGEST_TEXT = 4000
"""Characters. What follows is left out, so that time and memory grow with the number of items alone."""
_UNSPACED = r"([\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}\p{So}?!])"
"""Scripts without spaces, and signs that mean something alone. Each character of these counts as a word."""
_NO_WORD = r"[^\p{L}\p{M}\p{N}\p{So}?!]+"
_TEXTS_AT_ONCE = 5000

Terms = NDArray[np.uint64]
"""The hashes of words and pairs of words."""


def terms_in(texts: Sequence[str]) -> sparse.csr_array:
    """(texts, terms) 1 where a text holds a term. The terms' order owes nothing to that of the texts."""
    parts = [
        _terms_by_text(texts[start : start + _TEXTS_AT_ONCE])
        for start in range(0, len(texts), _TEXTS_AT_ONCE)
    ]
    row = np.concatenate([rows + number * _TEXTS_AT_ONCE for number, (rows, _) in enumerate(parts)])
    column, terms = pd.factorize(np.concatenate([hashes for _, hashes in parts]), sort=True)
    table = sparse.csr_array((np.ones(len(row), np.float32), (row, column)), (len(texts), len(terms)))
    table.data[:] = 1
    return table


def _terms_by_text(texts: Sequence[str]) -> tuple[NDArray[np.int32], Terms]:
    """An entry for each term of each text: the text's place, and the term."""
    plain = pc.utf8_lower(
        pc.utf8_normalize(pc.utf8_slice_codeunits(pa.array(texts, pa.string()), 0, LONGEST_TEXT), "NFKC")
    )
    spaced = pc.replace_substring_regex(pc.replace_substring_regex(plain, _NO_WORD, " "), _UNSPACED, r" \1 ")
    words = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(spaced))
    row = pc.list_parent_indices(words).to_numpy().astype(np.int32)
    coded = pc.list_flatten(words).dictionary_encode()
    word = pd.util.hash_array(coded.dictionary.to_numpy(zero_copy_only=False), categorize=False)[
        coded.indices.to_numpy()
    ]
    same_text = row[1:] == row[:-1]
    pair = (word[:-1] * np.uint64(31) + word[1:])[same_text]
    return np.r_[row, row[1:][same_text]], np.r_[word, pair]
