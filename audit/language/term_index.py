"""An inverted index over sets of terms."""

import math
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Positions = NDArray[np.int64]

# BM25's saturation and length normalisation.
K1, B = 0.9, 0.4
MIN_TYPICAL_TERMS, MAX_RELATIVE_LENGTH = 8.0, 8
PADDING_DOCUMENTS = 20
# A term in more documents than this finds nothing by itself, and costs the most.
COMMON_TERM_DOCUMENTS = 5000


class TermIndex:
    def __init__(self, documents: pa.Array) -> None:
        """`documents` holds one list of distinct terms for each document."""
        encoded = documents.flatten().dictionary_encode()
        term_numbers = encoded.indices.to_numpy()
        self._numbers: dict[str, int] = {term: number for number, term in enumerate(encoded.dictionary.to_pylist())}
        lengths = np.diff(documents.offsets.to_numpy())
        self.size = len(lengths)
        self._postings = np.repeat(np.arange(self.size), lengths)[np.argsort(term_numbers, kind="stable")]
        self._starts: list[int] = [0, *np.cumsum(np.bincount(term_numbers, minlength=len(self._numbers))).tolist()]
        typical = max(float(np.median(lengths[lengths > 0])), MIN_TYPICAL_TERMS) if lengths.any() else 1.0
        self.length_factors = (K1 + 1) / (1 + K1 * (1 - B + B * np.minimum(lengths / typical, MAX_RELATIVE_LENGTH)))

    @classmethod
    def of(cls, documents: Iterable[Iterable[str]]) -> "TermIndex":
        return cls(pa.array([list(document) for document in documents], pa.list_(pa.string())))

    def holding(self, term: str) -> Positions:
        """The documents that hold a term, in order."""
        number = self._numbers.get(term)
        return self._postings[:0] if number is None else self._postings[self._starts[number] : self._starts[number + 1]]

    def weight(self, term: str) -> float:
        """Inverse document frequency. A small collection is padded, or its every term would look common."""
        number = self._numbers.get(term)
        count = 1 if number is None else self._starts[number + 1] - self._starts[number]
        weight = math.log((self.size + PADDING_DOCUMENTS) / (count + 0.5))
        is_fragment = " " in term or (len(term) == 1 and not term.isascii())
        return weight / 2 if is_fragment else weight

    def weights(self, terms: Iterable[str]) -> dict[str, float]:
        return {term: self.weight(term) for term in sorted(terms)}

    def search(self, weights: dict[str, float]) -> tuple[Positions, NDArray[np.float64]]:
        """The documents that hold any of the terms, with their BM25 scores."""
        postings = sorted(((self.holding(term), weight) for term, weight in weights.items()), key=lambda p: len(p[0]))
        postings = [posting for posting in postings if len(posting[0])]
        postings = postings[:1] + [posting for posting in postings[1:] if len(posting[0]) <= COMMON_TERM_DOCUMENTS]
        if not postings:
            return self._postings[:0], np.zeros(0)
        found, places = np.unique(np.concatenate([documents for documents, _ in postings]), return_inverse=True)
        gains = np.repeat([weight for _, weight in postings], [len(documents) for documents, _ in postings])
        return found, np.bincount(places, gains) * self.length_factors[found]


def best(positions: Positions, scores: NDArray[np.float64], count: int) -> list[int]:
    return positions[np.argsort(-scores, kind="stable")[:count]].tolist()


def coverage(weights: dict[str, float], found: frozenset[str]) -> float:
    """The share of the weighted terms that are among those found."""
    total = sum(weights.values())
    return sum(weight for term, weight in weights.items() if term in found) / total if total else 0.0
