"""Picks the few pairs of statements that are worth comparing."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import TypeVar

import numpy as np

from ..language.cues import REPORTED
from ..language.models import Models
from ..language.standing import REASON, is_aside
from ..language.term_index import TermIndex, best, coverage
from ..language.words import language_of, plain, terms
from ..model import Memory, Turn
from ..provenance.memory_search import share_scope
from .clash import Pair
from .docket import Docket
from .statement import Statement, is_plain

Worded = TypeVar("Worded", Memory, Turn)

COMPARED_CHARS = 2000
NEAREST = 10
NEAREST_BY_MEANING = 5
MAX_MEMORIES_EMBEDDED = 3000
# How close a pair must be in words: at all, with no conversation behind it, and to be embedded in a large workspace.
MIN_WORDS, MIN_WORDS_UNSAID, MIN_WORDS_EMBEDDED = 0.08, 0.2, 0.25
MIN_MEANING = 0.4
# Among thousands of claims, a rival that holds less of one than this is there by chance, and is not parsed.
MIN_SHARE_AMONG_MANY = 0.25
MIN_SHARE_OF_COMMON_WORDS = 0.5


def pairs(docket: Docket, models: Models) -> list[Pair]:
    is_small = len(docket.search.memories) <= MAX_MEMORIES_EMBEDDED
    found = [
        Pair(docket, old, new)
        for claim, rivals in _rivals(docket, models)
        for old in docket.of_memory(claim)
        if not old.is_idle and not REASON.match(old.text)
        for new in rivals
        if _could_follow(old, new)
    ]
    found = [pair for pair in found if _can_be_judged(pair, by_meaning=is_small)]
    embedded = [pair for pair in found if pair.is_english and (is_small or pair.words > MIN_WORDS_EMBEDDED)]
    if vectors := models.embed([side.text for pair in embedded for side in (pair.old, pair.new)]):
        for pair in embedded:
            pair.meaning = float(vectors[pair.old.text] @ vectors[pair.new.text])
    return [pair for pair in found if pair.words >= MIN_WORDS or pair.meaning >= MIN_MEANING]


def copy_key(memory: Memory) -> tuple[str, ...]:
    """The same for the copies of a line under one heading."""
    return memory.scope, memory.path, memory.context, plain(memory.text)


def _can_be_judged(pair: Pair, *, by_meaning: bool) -> bool:
    # With no conversation to show that something changed, only short working notes can be judged.
    if not (pair.is_said or (pair.old.is_plain and pair.new.is_plain)):
        return False
    is_near = (by_meaning and pair.new.memory) or pair.words >= (MIN_WORDS if pair.is_said else MIN_WORDS_UNSAID)
    return bool(is_near) and not any(version.is_idle for version in pair.new.versions)


def _rivals(docket: Docket, models: Models) -> Iterator[tuple[Memory, list[Statement]]]:
    """Each standing claim, with the statements that are most like it."""
    first_copies: dict[tuple[str, ...], Memory] = {}
    for memory in docket.standing:
        first_copies.setdefault(copy_key(memory), memory)
    claims = [claim for claim in first_copies.values() if docket.corpus.turns or is_plain(claim.text)]
    by_scope: dict[str, list[Memory]] = defaultdict(list)
    for claim in claims:
        by_scope[claim.scope].append(claim)
    by_meaning, born_of = _nearest_by_meaning(claims, docket, models), _by_source_turn(docket)
    for scope, own in by_scope.items():
        peers = own + by_scope.get("", []) if scope else claims
        index = TermIndex.of(peer.text for peer in peers)
        for claim in own:
            wanted = frozenset().union(*(side.topic for old in docket.of_memory(claim) for side in old.versions))
            weights = {term: docket.weight(term) for term in sorted(wanted)}
            least = MIN_SHARE_AMONG_MANY if len(claims) > MAX_MEMORIES_EMBEDDED else 0
            turns = _later_words(claim, wanted, docket)
            alike = [peers[at] for at in index.nearest(index.weights(wanted), NEAREST)]
            alike = list({other.id: other for other in alike + docket.search.like(claim, NEAREST)}.values())
            others = [other for other in _holding(weights, least, alike) if not _is_chance(weights, other, docket)]
            others += by_meaning.get(claim.id, [])
            others += _holding(weights, least, [memory for turn in turns for memory in born_of[turn.id][:NEAREST]])
            turns = _holding(weights, least, turns)
            rivals = {other.id: other for other in others if _is_rival(claim, other, docket)}
            noted = [new for rival in rivals.values() for new in docket.of_memory(rival)]
            yield claim, noted + [new for turn in turns for new in docket.of_turn(turn)]


def _holding(weights: dict[str, float], share: float, items: list[Worded]) -> list[Worded]:
    """Those that hold that share of the terms."""
    return [item for item in items if not share or coverage(weights, terms(item.text[:COMPARED_CHARS])) >= share]


def _is_chance(weights: dict[str, float], other: Memory, docket: Docket) -> bool:
    """Whether the two share no name, and only a little of what so many conversations mention."""
    shared, index = terms(other.text).intersection(weights), docket.corpus.index
    if not index.chance_score or math.fsum(map(index.weight, shared)) > index.chance_score or shared & docket.names:
        return False
    return coverage(weights, shared) < MIN_SHARE_OF_COMMON_WORDS


def _by_source_turn(docket: Docket) -> dict[str, list[Memory]]:
    born_of: dict[str, list[Memory]] = defaultdict(list)
    for memory in docket.search.memories if docket.corpus.turns else ():
        if turn := docket.source_turn(memory):
            born_of[turn.id].append(memory)
    return born_of


def _later_words(claim: Memory, wanted: frozenset[str], docket: Docket) -> list[Turn]:
    corpus, born = docket.corpus, docket.born(claim)
    found, scores = corpus.index.search(corpus.index.weights(wanted | terms(claim.text)))
    allowed = corpus.is_owners[found] & corpus.in_scope(claim.scope)[found] & (scores > corpus.index.chance_score)
    allowed &= corpus.times[found] > born.timestamp() if born else True
    cited = set(docket.origins[claim.id].turn_ids)
    turns = (corpus.turns[at] for at in best(found[allowed], scores[allowed], NEAREST))
    return [turn for turn in turns if turn.id not in cited]


def _nearest_by_meaning(claims: list[Memory], docket: Docket, models: Models) -> dict[str, list[Memory]]:
    pool = next((some for some in (docket.search.memories, claims) if len(some) <= MAX_MEMORIES_EMBEDDED), [])
    pool = [memory for memory in pool if language_of(memory.text) == "en"]
    claims = [claim for claim in claims if language_of(claim.text) == "en"]
    vectors = models.embed([memory.text for memory in pool]) if len(pool) > 1 else None
    if not vectors:
        return {}
    matrix = np.array([vectors[memory.text] for memory in pool])
    nearest = {
        claim.id: np.argsort(-(matrix @ vectors[claim.text]), kind="stable")[: NEAREST_BY_MEANING + 1]
        for claim in claims
    }
    return {claim_id: [pool[at] for at in positions] for claim_id, positions in nearest.items()}


def _is_rival(claim: Memory, other: Memory, docket: Docket) -> bool:
    if other is claim or not share_scope(claim, other) or other.form in ("code", "copy", "reasoning"):
        return False
    if len({memory.tags["subject"] for memory in (claim, other) if "subject" in memory.tags}) > 1:
        return False
    if not (is_plain(other.text) or docket.origins[other.id].links):
        return False
    if not other.standing and (is_aside(other) or not (docket.born(other) or other.tier == 2)):
        return False
    own, its = docket.origins[claim.id], docket.origins[other.id]
    if own.write_id and own.write_id == its.write_id and docket.source_turn(claim) is docket.source_turn(other):
        return False  # written in one breath
    is_hearsay = its.provenance == "outside" and REPORTED.search(other.text)
    # A task shares its words with the note of its completion, and so may seem to rest on it.
    is_its_source = not claim.text.startswith("[ ]") and any(link.target_id == other.id for link in own.links)
    return not (is_hearsay or is_its_source)


def _could_follow(old: Statement, new: Statement) -> bool:
    if old.source is not None and old.source.turn is new.original.turn:
        return False
    if old.ts and new.ts and old.ts != new.ts:
        return old.ts < new.ts
    if not (old.memory and new.memory):
        return True
    # With no dates to go by, a later line of a file is the newer, and a log entry is newer than an undated claim.
    return (
        not new.memory.standing
        or new.memory.path != old.memory.path
        or new.memory.line > old.memory.line
        or not new.values
    )
