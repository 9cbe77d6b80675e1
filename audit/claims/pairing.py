"""Picks the pairs of statements that are worth comparing."""

from collections.abc import Iterable

from ..language.models import Models
from ..language.standing import REASON
from ..model import Memory
from .clash import Pair
from .rivals import MAX_MEMORIES_EMBEDDED, Rivals
from .statement import Statement

# How close a pair must be in words: at all, with no conversation behind it, and to be embedded in a large workspace.
MIN_WORDS, MIN_WORDS_UNSAID, MIN_WORDS_EMBEDDED = 0.08, 0.2, 0.25
MIN_MEANING = 0.4


def pairs(claims: Iterable[Memory], rivals: Rivals, models: Models) -> list[Pair]:
    docket = rivals.docket
    is_small = len(docket.search.memories) <= MAX_MEMORIES_EMBEDDED
    possible = (
        Pair(docket, old, new)
        for claim in claims
        if (statements := rivals.of(claim))
        for old in docket.of_memory(claim)
        if not old.is_idle and not REASON.match(old.text)
        for new in statements
        if _could_follow(old, new)
    )
    found = [pair for pair in possible if _can_be_judged(pair, by_meaning=is_small and models.enabled)]
    embedded = [pair for pair in found if pair.is_english and (is_small or pair.words > MIN_WORDS_EMBEDDED)]
    if vectors := models.embed([side.text for pair in embedded for side in (pair.old, pair.new)]):
        for pair in embedded:
            pair.meaning = float(vectors[pair.old.text] @ vectors[pair.new.text])
    return [pair for pair in found if pair.words >= MIN_WORDS or pair.meaning >= MIN_MEANING]


def _can_be_judged(pair: Pair, *, by_meaning: bool) -> bool:
    # With no conversation to show that something changed, only short working notes can be judged.
    if not (pair.is_said or (pair.old.is_plain and pair.new.is_plain)):
        return False
    is_near = (by_meaning and pair.new.memory) or pair.words >= (MIN_WORDS if pair.is_said else MIN_WORDS_UNSAID)
    return bool(is_near) and not any(version.is_idle for version in pair.new.versions)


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
