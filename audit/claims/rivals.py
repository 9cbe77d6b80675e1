"""For each standing claim, the few memories and messages that are most like it."""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import TypeVar

import numpy as np

from ..language.cues import REPORTED
from ..language.models import Models
from ..language.standing import is_aside
from ..language.term_index import TermIndex, best, coverage
from ..language.words import language_of, plain, terms
from ..model import Memory, Turn
from ..provenance.memory_search import share_scope
from .docket import Docket
from .statement import Statement, is_plain

Worded = TypeVar("Worded", Memory, Turn)

COMPARED_CHARS = 2000
NEAREST = 10
FEW_MESSAGES = 30
NEAREST_BY_MEANING = 5
MAX_MEMORIES_EMBEDDED = 3000
# Among thousands of claims, a rival that holds less of one than this is there by chance, and is not parsed.
MIN_SHARE_AMONG_MANY = 0.25
MIN_SHARE_OF_COMMON_WORDS = 0.5


def copy_key(memory: Memory) -> tuple[str, ...]:
    """The same for the copies of a line under one heading."""
    return memory.scope, memory.path, memory.context, plain(memory.text)


class Rivals:
    def __init__(self, docket: Docket, models: Models) -> None:
        self.docket = docket
        first_copies: dict[tuple[str, ...], Memory] = {}
        for memory in docket.standing:
            first_copies.setdefault(copy_key(memory), memory)
        claims = [claim for claim in first_copies.values() if docket.corpus.turns or is_plain(claim.text)]
        by_scope: dict[str, list[Memory]] = defaultdict(list)
        for claim in claims:
            by_scope[claim.scope].append(claim)
        self.claims = [claim for own in by_scope.values() for claim in own]
        self._peers = {scope: own + by_scope.get("", []) if scope else claims for scope, own in by_scope.items()}
        self._indexes: dict[str, TermIndex] = {}
        self._least = MIN_SHARE_AMONG_MANY if len(claims) > MAX_MEMORIES_EMBEDDED else 0
        self._by_meaning, self._born_of = _nearest_by_meaning(claims, docket, models), _by_source_turn(docket)

    def of(self, claim: Memory) -> list[Statement]:
        docket = self.docket
        wanted = frozenset().union(*(side.topic for old in docket.of_memory(claim) for side in old.versions))
        weights = {term: docket.weight(term) for term in sorted(wanted)}
        turns = _later_words(claim, wanted, docket)
        alike = {other.id: other for other in self._peers_with(wanted, claim) + docket.search.like(claim, NEAREST)}
        others = [other for other in self._holding(weights, alike.values()) if not self._is_chance(weights, other)]
        others += self._by_meaning.get(claim.id, [])
        others += self._holding(weights, (memory for turn in turns for memory in self._born_of[turn.id][:NEAREST]))
        rivals = {other.id: other for other in others if _is_rival(claim, other, docket)}
        noted = [new for rival in rivals.values() for new in docket.of_memory(rival)]
        return noted + [new for turn in self._holding(weights, turns) for new in docket.of_turn(turn)]

    def _peers_with(self, wanted: frozenset[str], claim: Memory) -> list[Memory]:
        peers = self._peers[claim.scope]
        if claim.scope not in self._indexes:
            self._indexes[claim.scope] = TermIndex.of(peer.text for peer in peers)
        index = self._indexes[claim.scope]
        return [peers[at] for at in index.nearest(index.weights(wanted), NEAREST) if peers[at] is not claim]

    def _holding(self, weights: dict[str, float], items: Iterable[Worded]) -> list[Worded]:
        """Those that hold enough of the terms."""
        if not self._least:
            return list(items)
        return [item for item in items if coverage(weights, terms(item.text[:COMPARED_CHARS])) >= self._least]

    def _is_chance(self, weights: dict[str, float], other: Memory) -> bool:
        """Whether the two share no name, and only a little of what so many of the conversations mention."""
        docket, index = self.docket, self.docket.corpus.index
        if len(docket.corpus.owners_in(other.scope)) <= FEW_MESSAGES:
            return False
        shared = terms(other.text).intersection(weights)
        if math.fsum(map(index.weight, shared)) > index.chance_score or shared & docket.names:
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
    wanted |= terms(claim.text)
    if len(said := corpus.owners_in(claim.scope)) <= FEW_MESSAGES:
        # One user among many: what is common among the others may be telling here.
        turns = [turn for turn in said if not wanted.isdisjoint(terms(turn.text))]
        turns = [turn for turn in turns if not born or (turn.ts and turn.ts > born)]
    else:
        found, scores = corpus.index.search(corpus.index.weights(wanted))
        is_telling = scores > corpus.index.chance_score
        found, scores = found[is_telling], scores[is_telling]
        allowed = corpus.is_owners[found] & corpus.in_scope(claim.scope)[found]
        allowed &= corpus.times[found] > born.timestamp() if born else True
        turns = [corpus.turns[at] for at in best(found[allowed], scores[allowed], NEAREST)]
    cited = docket.origins[claim.id].turn_ids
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
