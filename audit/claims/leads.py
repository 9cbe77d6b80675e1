"""Goes through each claim's rivals for the few pairs that clash, or that the entailment model could find to."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..language.models import Models
from ..model import Memory
from ..reuse.reads import Batch
from . import ending, reversal, settling, value_change
from .clash import MIN_STRENGTH, Clash, ClashKind, Pair
from .docket import Docket
from .pairing import add_meaning, is_close, possible_pairs
from .rivals import Rivals

RELATIONS = (settling.find, value_change.find, ending.find, reversal.find)
STAGE = "Comparing claims"

Found = tuple[ClashKind, float, bool, str]
"""A clash's kind, its strength, whether it rests on a name, and its proof."""


class Lead(NamedTuple):
    """A pair in a form that can be stored. The two numbers are places among a text's statements."""

    old: int
    rival_id: str
    """A memory's, or a turn's."""
    new: int
    meaning: float
    words: float
    closeness: float
    found: Sequence[Found]
    """The clashes that show without the entailment model."""
    is_worth_asking: bool

    def pair(self, claim: Memory, docket: Docket) -> Pair:
        memory = docket.search.by_id.get(self.rival_id)
        turn = None if memory else docket.corpus.get(self.rival_id)
        statements = docket.of_memory(memory) if memory else docket.of_turn(turn) if turn else []
        pair = Pair(docket, docket.of_memory(claim)[self.old], statements[self.new], self.meaning)
        pair.words = self.words
        return pair

    def clashes(self, pair: Pair) -> Iterable[Clash]:
        if pair.contradiction is not None:
            return _clashes_in(pair)
        return (Clash(pair, kind, strength, False, by_name, proof) for kind, strength, by_name, proof in self.found)


def find_leads(batch: Batch, rivals: Rivals, models: Models) -> dict[str, list[Lead]]:
    claims = (memory for memory in batch.each(STAGE) if memory.id in rivals.claims)
    if not models.enabled:
        return {claim.id: _leads(possible_pairs(claim, rivals, models), models) for claim in claims}
    pairs = {claim.id: possible_pairs(claim, rivals, models) for claim in claims}
    add_meaning([pair for own in pairs.values() for pair in own], rivals, models)
    return {claim.id: _leads(pairs.get(claim.id, []), models) for claim in batch.each(STAGE)}


def _clashes_in(pair: Pair) -> Iterator[Clash]:
    clashes = (relation(pair) for relation in (RELATIONS if pair.is_readable else (value_change.find,)))
    return (clash for clash in clashes if clash and clash.strength >= MIN_STRENGTH)


def _leads(pairs: list[Pair], models: Models) -> list[Lead]:
    leads: list[Lead] = []
    for pair in filter(is_close, pairs):
        found: list[Found] = [(one.kind, one.strength, one.is_by_name, one.proof) for one in _clashes_in(pair)]
        is_worth_asking = models.enabled and pair.is_english and reversal.is_worth_asking(pair)
        if (found or is_worth_asking) and (rival := pair.new.memory or pair.new.turn):
            places = pair.old.place, rival.id, pair.new.place
            leads.append(Lead(*places, pair.meaning, pair.words, pair.closeness, found, is_worth_asking))
    return leads
