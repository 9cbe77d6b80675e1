"""Weighs each candidate turn as the source of a memory: words, meaning, speaker and time."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from ..language.cues import FIRST_PERSON, SECOND_PERSON
from ..language.models import Models
from ..language.term_index import coverage
from ..language.words import all_terms, language_of, sentence_spans, terms
from ..model import Memory
from .candidates import Inquiry
from .corpus import Corpus

PASSAGE_CHARS = 500
CANDIDATES_EMBEDDED = 10
NEIGHBOURS = 4

# Log-odds that a turn is the source, for each unit of a signal.
WEIGHTS = {
    "words": 8.0,
    "bm25": 0.0,
    "context_words": 1.0,
    "words_before": 3.0,
    "words_after": 0.0,
    "is_subject": 3.0,
    "first_person": 0.5,
    "second_person": 0.0,
    "length": 0.0,
    "in_period": 3.0,
    "recency": 2.5,
    "is_agent": -1.0,
    "meaning": 5.0,
    "neighbours_session": 3.0,
    "neighbours_order": 1.0,
    "neighbours_turn": 0.0,
}


@dataclass(slots=True)
class Candidate:
    position: int
    start: int
    end: int
    signals: dict[str, float]

    @property
    def odds(self) -> float:
        return sum(WEIGHTS[name] * value for name, value in self.signals.items())

    @property
    def support(self) -> float:
        """How much of the memory the turn accounts for, from 0 to 1, whoever said it and whenever."""
        words = min(self.signals["words"] + self.signals["words_before"] / 3, 1)
        return max(words, (words + self.signals.get("meaning", 0)) / 2)


def rank(inquiries: list[Inquiry], corpus: Corpus, models: Models) -> list[list[Candidate]]:
    """Each inquiry's candidates, best first."""
    subjects = _subject_pattern(corpus)
    ranked = [_by_words(inquiry, corpus, subjects) for inquiry in inquiries]
    _add_meaning(inquiries, ranked, corpus, models, subjects)
    unwitnessed = (pair for pair in zip(inquiries, ranked, strict=True) if not pair[0].birth and pair[1])
    for _, pairs in groupby(unwitnessed, lambda pair: pair[0].memory.path):
        _add_neighbours([candidates for _, candidates in pairs], corpus)
    return [_best_first(candidates) for candidates in ranked]


def best_passage(text: str, weights: dict[str, float]) -> tuple[int, int]:
    """The whole of a short text; of a long one, the run of sentences that holds most of the terms."""
    if len(text) <= PASSAGE_CHARS:
        return 0, len(text)
    passages, holding = _passages(text)
    gains: dict[int, float] = defaultdict(float)
    for term, weight in weights.items():
        for passage in holding.get(term, ()):
            gains[passage] += weight
    return passages[max(sorted(gains), key=gains.__getitem__, default=0)]


@lru_cache(maxsize=512)
def _passages(text: str) -> tuple[list[tuple[int, int]], dict[str, list[int]]]:
    """Overlapping passages, and which of them hold each term."""
    half = PASSAGE_CHARS // 2
    cuts = [0]
    for start, end in sentence_spans(text):
        if end - cuts[-1] > half and start > cuts[-1]:
            cuts.append(start)
        cuts += range(cuts[-1] + half, end - half, half)
    passages = list(zip(cuts, [*cuts[2:], len(text), len(text)], strict=False))
    holding: dict[str, list[int]] = defaultdict(list)
    for number, (start, end) in enumerate(passages):
        for term in set(all_terms(text[start:end])):
            holding[term].append(number)
    return passages, holding


def _by_words(inquiry: Inquiry, corpus: Corpus, subjects: re.Pattern[str]) -> list[Candidate]:
    subject = subjects.search(inquiry.memory.text)
    # People do not say their own name, so it is matched with the speaker and not with the words.
    weights = {term: w for term, w in inquiry.weights.items() if not subject or term not in terms(subject[0])}
    recency = _recency(inquiry, corpus)
    period = set(inquiry.period)
    candidates: list[Candidate] = []
    for position in inquiry.positions:
        turn = corpus.turns[position]
        start, end = best_passage(turn.text, weights)
        passage = turn.text[start:end]
        found = terms(passage) | terms(turn.target)
        words = coverage(weights, found)
        signals = {
            "words": words,
            "bm25": words * float(corpus.index.length_factors[position]),
            "context_words": coverage(inquiry.context_weights, found),
            "words_before": coverage(weights, _terms_beside(corpus, corpus.before(position)) - found),
            "words_after": coverage(weights, _terms_beside(corpus, corpus.after(position)) - found),
            "is_subject": float(bool(subject) and subject[0] == turn.speaker),
            "first_person": min(len(FIRST_PERSON.findall(passage)), 3) / 3,
            "second_person": min(len(SECOND_PERSON.findall(passage)), 3) / 3,
            "length": math.log(1 + min(len(found), 30)) / 3,
            "in_period": float(position in period),
            "recency": recency.get(position, 0),
            "is_agent": float(turn.speaker_kind == "agent"),
        }
        candidates.append(Candidate(position, start, end, signals))
    return _best_first(candidates)


def _terms_beside(corpus: Corpus, positions: Iterator[int]) -> frozenset[str]:
    """A reply leans on the words of the question."""
    position = next(positions, None)
    if position is None or corpus.turns[position].kind != "say":
        return frozenset()
    return terms(corpus.turns[position].text[-PASSAGE_CHARS:])


def _recency(inquiry: Inquiry, corpus: Corpus) -> dict[int, float]:
    """1 just before the write, fading with each message and each earlier write that came between."""
    if not inquiry.birth:
        return {}
    recency: dict[int, float] = {}
    level, has_heard = 1.0, False
    for position in inquiry.period[:80]:
        turn = corpus.turns[position]
        recency[position] = level
        if turn.kind == "say" and turn.speaker_kind != "agent":
            level, has_heard = level * 0.85, True
        elif turn.kind == "write" and has_heard:
            level, has_heard = level * 0.5, False
    return recency


def _add_meaning(
    inquiries: list[Inquiry], ranked: list[list[Candidate]], corpus: Corpus, models: Models, subjects: re.Pattern[str]
) -> None:
    pairs = [
        (
            _as_spoken(inquiry.memory, subjects),
            corpus.turns[candidate.position].text[candidate.start : candidate.end],
            candidate,
        )
        for inquiry, candidates in zip(inquiries, ranked, strict=True)
        for candidate in candidates[:CANDIDATES_EMBEDDED]
        if language_of(inquiry.memory.text) == "en"
    ]
    if vectors := models.embed([text for claim, passage, _ in pairs for text in (claim, passage)]):
        for claim, passage, candidate in pairs:
            candidate.signals["meaning"] = max(float(vectors[claim] @ vectors[passage]), 0)


def _as_spoken(memory: Memory, subjects: re.Pattern[str]) -> str:
    """A note is in the third person, and its source in the first."""
    subject = subjects.search(memory.text)
    if not subject:
        return memory.text
    return re.sub(rf"\b{re.escape(subject[0])}\b(['’]s)?", lambda name: "my" if name[1] else "I", memory.text)


def _add_neighbours(file: list[list[Candidate]], corpus: Corpus) -> None:
    """Notes are appended as a conversation goes on, so a line's neighbours tell when it was born."""
    shares = [_shares(candidates) for candidates in file]
    for at, candidates in enumerate(file):
        sessions: dict[str, float] = defaultdict(float)
        near = [other for other in range(max(at - NEIGHBOURS, 0), min(at + NEIGHBOURS + 1, len(file))) if other != at]
        for other in near:
            for position, share in shares[other].items():
                sessions[corpus.turns[position].session] += share / abs(other - at) / NEIGHBOURS
        above, below = (shares[other] if other in near else {} for other in (at - 1, at + 1))
        for candidate in candidates:
            position = candidate.position
            follows = sum(share for other, share in above.items() if 0 < position - other <= 8)
            precedes = sum(share for other, share in below.items() if 0 < other - position <= 8)
            candidate.signals["neighbours_session"] = math.sqrt(sessions[corpus.turns[position].session])
            candidate.signals["neighbours_order"] = (follows + precedes) / 2
            candidate.signals["neighbours_turn"] = (above.get(position, 0) + below.get(position, 0)) / 2


def _shares(candidates: list[Candidate]) -> dict[int, float]:
    likelihoods = {candidate.position: math.exp(candidate.odds) for candidate in candidates}
    total = sum(likelihoods.values())
    return {position: likelihood / total for position, likelihood in likelihoods.items()}


def _best_first(candidates: list[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda candidate: -candidate.odds)


def _subject_pattern(corpus: Corpus) -> re.Pattern[str]:
    names = sorted(corpus.people - {"agent", "owner", "unknown", "channel", ""}, key=lambda name: (-len(name), name))
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, names))})\b" if names else r"(?!)")
