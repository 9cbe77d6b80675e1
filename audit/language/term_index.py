"""An inverted index over sets of terms."""

import math
import zlib
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate, islice, pairwise
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .words import ByWord, phrase_terms, word_terms

Positions = NDArray[np.intp]
Number = TypeVar("Number", np.int32, np.uint64)
Scores = NDArray[np.float64]

# BM25's saturation and length normalisation.
K1, B = 0.9, 0.4
MIN_TYPICAL_TERMS, MAX_RELATIVE_LENGTH = 8.0, 8
PADDING_DOCUMENTS = 20
# A term in more documents than this finds nothing by itself, and costs the most.
COMMON_TERM_DOCUMENTS = 5000
CHANCE_DOCUMENTS = 50
FEW_DOCUMENTS = 200
TEXTS_AT_ONCE = 20_000

_KEYS = pa.list_(pa.uint32())


def _key(term: str) -> int:
    """Numbers are quicker to store and sort than words. Two terms that share one only gain each other's candidates."""
    return zlib.crc32(term.encode())


_word_keys = ByWord(lambda word: tuple(map(_key, word_terms(word))))


@dataclass(frozen=True)
class Documents:
    """The keys of each document's distinct terms, end to end."""

    keys: NDArray[np.uint32]
    lengths: NDArray[np.int32]

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Documents":
        texts = iter(texts)
        return cls.joined([cls._of_some(some) for some in iter(lambda: list(islice(texts, TEXTS_AT_ONCE)), [])])

    @classmethod
    def _of_some(cls, texts: list[str]) -> "Documents":
        """Arrow cuts the texts into words, and only each distinct word is looked at in Python."""
        split = pc.call_function("ascii_split_whitespace", [pa.array(texts, pa.large_string())])
        words = split.values.dictionary_encode()
        by_word = pa.array(list(map(_word_keys.__getitem__, words.dictionary.to_pylist())), _KEYS).take(words.indices)
        by_text = pa.array([list(map(_key, phrase_terms(text))) for text in texts], _KEYS)
        ends_of_texts = by_word.offsets.to_numpy()[split.offsets.to_numpy()]
        entries = np.concatenate([_entries(by_word, ends_of_texts), _entries(by_text, by_text.offsets.to_numpy())])
        entries = _distinct(entries)
        lengths = np.bincount((entries >> 32).astype(np.intp), minlength=len(texts))
        return cls(entries.astype(np.uint32), lengths.astype(np.int32))

    def cut(self, counts: Iterable[int]) -> list["Documents"]:
        """Into runs of so many documents."""
        ends = np.append(0, np.cumsum(self.lengths))
        runs = pairwise(accumulate(counts, initial=0))
        return [Documents(self.keys[ends[start] : ends[end]], self.lengths[start:end]) for start, end in runs]

    @classmethod
    def joined(cls, parts: list["Documents"]) -> "Documents":
        parts = parts or [cls(np.zeros(0, np.uint32), np.zeros(0, np.int32))]
        return cls(np.concatenate([part.keys for part in parts]), np.concatenate([part.lengths for part in parts]))


def _entries(keys: pa.Array, offsets: NDArray[np.int32]) -> NDArray[np.uint64]:
    """Each key beneath its text's number."""
    return np.repeat(np.arange(len(offsets) - 1, dtype=np.uint64) << 32, np.diff(offsets)) | keys.values.to_numpy()


def _distinct(numbers: NDArray[Number]) -> NDArray[Number]:
    """In order. It sorts its argument, and is several times quicker than `np.unique`."""
    numbers.sort()
    return numbers[np.concatenate(([True], numbers[1:] != numbers[:-1]))] if len(numbers) else numbers


class TermIndex:
    def __init__(self, documents: Documents) -> None:
        lengths = documents.lengths
        self.size = len(lengths)
        self.chance_score = math.log(max(self.size / CHANCE_DOCUMENTS, 1))
        """So many documents reach a lower score by chance that such a match says nothing."""
        # Each entry is a key above a document's number, so that one sort orders both.
        entries = np.empty(len(documents.keys), "<u8")
        numbers, keys = entries.view("<u4")[::2], entries.view("<u4")[1::2]
        numbers[:], keys[:] = np.repeat(np.arange(self.size, dtype=np.uint32), lengths), documents.keys
        entries.sort()
        starts = np.flatnonzero(np.concatenate(([len(keys) > 0], keys[1:] != keys[:-1])))
        self._postings = numbers.astype(np.int32)
        self._numbers: dict[int, int] = dict(zip(keys[starts].tolist(), range(len(starts)), strict=True))
        self._starts: list[int] = [*starts.tolist(), len(keys)]
        self._weights: dict[str, float] = {}
        self._scores = np.zeros(self.size)
        typical = max(float(np.median(lengths[lengths > 0])), MIN_TYPICAL_TERMS) if lengths.any() else 1.0
        self._length_factors = (K1 + 1) / (1 + K1 * (1 - B + B * np.minimum(lengths / typical, MAX_RELATIVE_LENGTH)))

    @classmethod
    def of(cls, texts: Iterable[str]) -> "TermIndex":
        return cls(Documents.of(texts))

    def holding(self, term: str) -> NDArray[np.int32]:
        """The documents that hold a term, in order."""
        number = self._numbers.get(_key(term))
        return self._postings[:0] if number is None else self._postings[self._starts[number] : self._starts[number + 1]]

    def holding_between(self, term: str, start: int, stop: int) -> Iterable[int]:
        number = self._numbers.get(_key(term))
        if number is None:
            return ()
        postings, end = self._postings.data, self._starts[number + 1]
        first = bisect_left(postings, start, self._starts[number], end)
        return postings[first : bisect_left(postings, stop, first, min(first + stop - start, end))]

    def weight(self, term: str) -> float:
        """Inverse document frequency. A small collection is padded, or its every term would look common."""
        if term not in self._weights:
            weight = math.log((self.size + PADDING_DOCUMENTS) / (max(len(self.holding(term)), 1) + 0.5))
            is_fragment = " " in term or (len(term) == 1 and not term.isascii())
            self._weights[term] = weight / 2 if is_fragment else weight
        return self._weights[term]

    def weights(self, terms: Iterable[str]) -> dict[str, float]:
        return {term: self.weight(term) for term in sorted(terms)}

    def nearest(self, weights: dict[str, float], count: int) -> list[int]:
        """The best of a search."""
        if self.size > FEW_DOCUMENTS:
            return best(*self.search(weights), count)
        # Among so few, a loop is done before numpy has started.
        gains: dict[int, float] = {}
        for term, weight in weights.items():
            for document in self.holding(term).tolist():
                gains[document] = gains.get(document, 0) + weight
        factors = self._length_factors.data
        ranked = sorted([(-gain * factors[document], document) for document, gain in gains.items()])
        return [document for _, document in ranked[:count]]

    def search(self, weights: dict[str, float]) -> tuple[Positions, Scores]:
        """The documents that hold any of the terms, in order, with their BM25 scores."""
        postings = [(documents, weight) for term, weight in weights.items() if len(documents := self.holding(term))]
        postings.sort(key=lambda posting: len(posting[0]))
        postings = postings[:1] + [posting for posting in postings[1:] if len(posting[0]) <= COMMON_TERM_DOCUMENTS]
        if not postings:
            return np.zeros(0, np.intp), np.zeros(0)
        if len(postings) == 1:
            found = postings[0][0].astype(np.intp)
            return found, postings[0][1] * self._length_factors[found]
        for documents, weight in postings:
            np.add.at(self._scores, documents, weight)
        found = _distinct(np.concatenate([documents for documents, _ in postings])).astype(np.intp)
        scores = self._scores[found] * self._length_factors[found]
        self._scores[found] = 0
        return found, scores


def best(positions: Positions, scores: Scores, count: int) -> list[int]:
    """Of equals, the earlier."""
    if len(scores) > max(FEW_DOCUMENTS, count):
        is_high = scores >= np.partition(scores, -count)[-count]
        positions, scores = positions[is_high], scores[is_high]
    return positions[(-scores).argsort(kind="stable")[:count]].tolist()


def coverage(weights: dict[str, float], found: frozenset[str]) -> float:
    """The share of the weighted terms that are among those found."""
    held = sum([weight for term, weight in weights.items() if term in found])
    return held / sum(weights.values()) if held else 0.0
