"""Orders each memory's candidate turns, adding what the embeddings and the neighbouring lines say."""

import math
import re
from collections import defaultdict
from itertools import groupby

from ..language.models import Models
from ..language.words import language_of
from ..progress import Progress, tracked
from .candidates import Inquiry
from .corpus import Corpus
from .signals import Candidate, examine

CANDIDATES_EMBEDDED = 6
NEIGHBOURS = 4
NEARBY_TURNS = 8


def rank(inquiries: list[Inquiry], corpus: Corpus, models: Models, progress: Progress) -> list[list[Candidate]]:
    """Each inquiry's candidates, best first."""
    names = _names_pattern(corpus)
    subjects = [named[0] if (named := names.search(inquiry.memory.text)) else "" for inquiry in inquiries]
    ranked = [
        _best_first(examine(inquiry, corpus, subject)) if inquiry.positions else []
        for inquiry, subject in zip(tracked(inquiries, "Weighing quotes", progress), subjects, strict=True)
    ]
    claims = [_as_spoken(inquiry.memory.text, subject) for inquiry, subject in zip(inquiries, subjects, strict=True)]
    _add_meaning(claims, ranked, corpus, models)
    unwitnessed = (pair for pair in zip(inquiries, ranked, strict=True) if not pair[0].birth and pair[1])
    for _, pairs in groupby(unwitnessed, lambda pair: pair[0].memory.path):
        _add_neighbours([candidates for _, candidates in pairs], corpus)
    return [_best_first(candidates) for candidates in ranked]


def _add_meaning(claims: list[str], ranked: list[list[Candidate]], corpus: Corpus, models: Models) -> None:
    pairs = [
        (claim, corpus.turns[candidate.position].text[candidate.start : candidate.end], candidate)
        for claim, candidates in zip(claims, ranked, strict=True)
        if language_of(claim) == "en"
        for candidate in candidates[:CANDIDATES_EMBEDDED]
    ]
    if vectors := models.embed([text for claim, passage, _ in pairs for text in (claim, passage)]):
        for claim, passage, candidate in pairs:
            candidate.signals["meaning"] = max(float(vectors[claim] @ vectors[passage]), 0)


def _as_spoken(text: str, subject: str) -> str:
    """A note is in the third person, and its source in the first."""
    return (
        re.sub(rf"\b{re.escape(subject)}\b(['’]s)?", lambda name: "my" if name[1] else "I", text) if subject else text
    )


def _add_neighbours(file: list[list[Candidate]], corpus: Corpus) -> None:
    """Notes are appended as a conversation goes on, so a line's neighbours tell when it was born."""
    shares = [_shares(candidates) for candidates in file]
    for at, candidates in enumerate(file):
        by_session: dict[str, list[tuple[int, int, float]]] = defaultdict(list)
        for other in range(max(at - NEIGHBOURS, 0), min(at + NEIGHBOURS + 1, len(file))):
            for position, share in shares[other].items() if other != at else ():
                by_session[corpus.turns[position].session].append((other - at, position, share))
        for candidate in candidates:
            turn = corpus.turns[candidate.position]
            session = nearby = order = 0.0
            for lines_away, position, share in by_session.get(turn.session, ()):
                session += share / abs(lines_away) / NEIGHBOURS
                if (turns_away := position - candidate.position) * lines_away > 0:
                    nearby += share / 2 if abs(lines_away) == 1 and abs(turns_away) <= NEARBY_TURNS else 0
                    order += (
                        share / abs(lines_away) / NEIGHBOURS if corpus.turns[position].speaker == turn.speaker else 0
                    )
            candidate.signals.update(
                neighbours_session=math.sqrt(session), neighbours_nearby=nearby, neighbours_order=order
            )


def _shares(candidates: list[Candidate]) -> dict[int, float]:
    likelihoods = {candidate.position: math.exp(candidate.odds) for candidate in candidates}
    total = sum(likelihoods.values())
    return {position: likelihood / total for position, likelihood in likelihoods.items() if likelihood > total / 200}


def _best_first(candidates: list[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda candidate: -candidate.odds)


def _names_pattern(corpus: Corpus) -> re.Pattern[str]:
    names = sorted(corpus.people - {"agent", "owner", "unknown", "channel", ""}, key=lambda name: (-len(name), name))
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, names))})\b" if names else r"(?!)")
