"""Which words each text has, in any script."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import regex
from scipy import sparse

from eotdash.tally.enough import ENOUGH_ITEMS

MOST_LETTERS = 20_000_000
"""The most that are read in all, about a second's work. Past that, long texts lose their middles."""
LONGEST_WORD = 40
"""Anything longer is an address or a code."""

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]"
_WORD = regex.compile(rf"{_LETTER}+(?:['’]{_LETTER}+)*|\p{{Han}}|\p{{So}}", regex.V1)
_SYLLABLE = rf"[[{_UNSPACED}]&&\p{{L}}]\p{{M}}*"
_TWO_SYLLABLES = regex.compile(_SYLLABLE * 2, regex.V1)


def words_in(texts: pd.Series) -> tuple[sparse.csr_array, list[str]]:
    """A (texts, words) matrix with 1 where a text has the word, and its words. Rare words are left out.

    Where a script puts no spaces between words, every two neighbouring letters stand for one.
    """
    by_space = pc.utf8_split_whitespace(pc.utf8_lower(_within_the_limit(texts)))
    pieces = pc.dictionary_encode(by_space.flatten())
    shape = len(texts), len(pieces.dictionary)
    starts = by_space.offsets.to_numpy()
    by_piece = sparse.csr_array((np.ones(len(pieces), np.float32), pieces.indices.to_numpy(), starts), shape)

    # A piece is what stands between two spaces. Most come many times, and are split into words only once.
    found = [_words_of(piece) for piece in pieces.dictionary.to_pylist()]
    codes, words = pd.factorize(np.array([word for each in found for word in each], object))
    starts = np.cumsum([0, *map(len, found)])
    in_piece = sparse.csr_array((np.ones(len(codes), np.float32), codes, starts), (len(found), len(words)))

    table = by_piece @ in_piece
    table.data[:] = 1
    common = np.bincount(table.indices, minlength=len(words)) >= ENOUGH_ITEMS
    usable = [code for code in np.flatnonzero(common) if len(words[code]) <= LONGEST_WORD]
    kept = sorted(usable, key=lambda code: words[code])
    return table[:, kept], list(words[kept])


def _words_of(piece: str) -> list[str]:
    if piece.isascii():
        return [piece] if piece.isalnum() else _WORD.findall(piece)
    return _WORD.findall(piece) + _TWO_SYLLABLES.findall(piece, overlapped=True)


def _within_the_limit(texts: pd.Series) -> pa.LargeStringArray:
    texts = texts.astype("str").fillna("")
    lengths = texts.str.len()
    if lengths.sum() > MOST_LETTERS:
        half = max(MOST_LETTERS // len(texts) // 2, LONGEST_WORD)
        texts = texts.mask(lengths > 2 * half, texts.str[:half] + " " + texts.str[-half:])
    return pa.chunked_array([pa.array(texts, pa.large_string())]).combine_chunks()
