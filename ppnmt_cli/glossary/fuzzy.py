"""The nearest headword to a rare word: MinHash LSH over trigrams, then Levenshtein (Alabi and Bawden 2024)."""

import io
from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from ppnmt_cli.files.cache import CacheEntry
from ppnmt_cli.languages.language import language
from ppnmt_cli.thresholds import TERMS

INDEXED_FROM = 2000
"""With fewer headwords, comparing a word with them all is quicker than an index."""
_LENGTHS = range(5, 60)
_PERMUTATIONS = 64
# Words that differ in one of these look alike and mean the opposite.
_PREFIXES = "a an anti de dis ex hyper hypo il im in inter intra ir macro micro mis non post pre re sub un"
_SUFFIXES = "(?&negative_suffix)$"


def trigrams(word: str) -> set[str]:
    return {word[index : index + 3] for index in range(len(word) - 2)}


class FuzzyIndex:
    def __init__(self, keys: Sequence[str], cache_name: str, lang: str) -> None:
        self._suffix = language(lang).pattern(_SUFFIXES)
        self._words = [key for key in keys if key.isalpha() and len(key) in _LENGTHS]
        self._buckets = _Buckets(self._words, cache_name) if len(self._words) >= INDEXED_FROM else None

    def nearest(self, word: str) -> tuple[str, float] | None:
        """The headword, and its similarity from 0 to 1."""
        if len(word) not in _LENGTHS:
            return None
        wanted = trigrams(word)
        near = [self._words[index] for index in self._buckets.query(wanted)] if self._buckets else self._words
        ranked = process.extract(
            word, near, scorer=Levenshtein.normalized_similarity, score_cutoff=TERMS.misspelled, limit=None
        )
        for headword, similarity, _ in ranked:
            found = trigrams(headword)
            is_close = len(wanted & found) >= TERMS.shared_grams * len(wanted | found)
            if is_close and self._affixes(word) == self._affixes(headword):
                return headword, similarity
        return None

    def _affixes(self, word: str) -> list[bool | str]:
        # Spellings of one word may differ in a first vowel (oedema, edema), but not in a first consonant.
        return [word[0].strip("aeiou"), *map(word.startswith, _PREFIXES.split()), *self._suffix.findall(word)]


class _Buckets:
    """datasketch's LSH tables as sorted arrays, which load at once and need no pickle.

    A set's MinHash is the minimum of its members', so each trigram is hashed once, when the index is built.
    """

    def __init__(self, words: Sequence[str], cache_name: str) -> None:
        entry = CacheEntry("glossaries", ("fuzzy", cache_name), inputs=" ".join(words), enabled=bool(cache_name))
        data = entry.blob(lambda: _build(words))
        with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            self._rows = {gram: row for row, gram in enumerate(arrays["grams"].tolist())}
            self._signatures, self._hashes, self._owners = arrays["signatures"], arrays["hashes"], arrays["owners"]

    def query(self, grams: set[str]) -> list[int]:
        rows = [self._rows[gram] for gram in grams if gram in self._rows]
        if not rows:
            return []
        hashes = _band_hashes(self._signatures[rows].min(axis=0))
        starts, ends = self._hashes.searchsorted(hashes), self._hashes.searchsorted(hashes, side="right")
        return sorted(set(np.concatenate([self._owners[a:b] for a, b in zip(starts, ends, strict=True)]).tolist()))


def _band_hashes(signatures: np.ndarray) -> np.ndarray:
    """[..., bands, rows] -> [..., bands]. Each band has multipliers of its own, so all can share one table."""
    bands, rows = signatures.shape[-2:]
    multipliers = np.cumprod(np.full(bands * rows, 0x9E3779B1, np.uint32), dtype=np.uint32).reshape(bands, rows)
    return (signatures * multipliers).sum(axis=-1, dtype=np.uint32)


def _build(words: Sequence[str]) -> bytes:
    from datasketch import MinHash, MinHashLSH

    # A false candidate is cheap, since each is checked exactly; a missed one is lost.
    lsh = MinHashLSH(threshold=TERMS.shared_grams, num_perm=_PERMUTATIONS, weights=(0.1, 0.9))
    rows: dict[str, int] = {}
    members = [[rows.setdefault(gram, len(rows)) for gram in trigrams(word)] for word in words]
    minhashes = MinHash.generator(([gram.encode()] for gram in rows), num_perm=_PERMUTATIONS)
    signatures = np.array([minhash.hashvalues[: lsh.b * lsh.r] for minhash in minhashes], np.uint32)
    signatures = signatures.reshape(-1, lsh.b, lsh.r)
    blocks = (members[start : start + 5000] for start in range(0, len(members), 5000))
    hashes = np.concatenate([_band_hashes(_minimums(signatures, block)) for block in blocks]).ravel()
    order = hashes.argsort()
    owners = (order // lsh.b).astype(np.uint32)
    np.savez(data := io.BytesIO(), grams=list(rows), signatures=signatures, hashes=hashes[order], owners=owners)
    return data.getvalue()


def _minimums(signatures: np.ndarray, members: list[list[int]]) -> np.ndarray:
    starts = [0, *accumulate(map(len, members[:-1]))]
    return np.minimum.reduceat(signatures[[row for rows in members for row in rows]], starts)
