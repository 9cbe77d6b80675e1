"""Finds the system prompt, or the memory read back, that a note merely repeats."""

from ..language.passages import best_passage
from ..language.term_index import best, coverage
from ..language.words import terms
from ..model import Memory, Turn
from .docket import Docket

MIN_REPEATED_SHARE = 0.6
CANDIDATES = 3


def read_back_before(memory: Memory, docket: Docket) -> Turn | None:
    corpus, origin = docket.corpus, docket.origins[memory.id]
    born = origin.written or memory.ts
    # With no time to go by, the prompt or the read may hold this very memory because it was loaded.
    if not born and (memory.autoloaded or memory.tags.get("role")):
        return None
    weights = corpus.index.weights(terms(memory.text) - docket.owner_terms)
    found, scores = corpus.index.search(weights)
    allowed = corpus.is_prompt[found] | (corpus.is_readback[found] & bool(origin.written))
    allowed &= corpus.in_scope(memory.scope)[found]
    if born:
        allowed &= ~(corpus.times[found] > born.timestamp() + (0 if origin.written or memory.timed else 86_400))
    for turn in (corpus.turns[at] for at in best(found[allowed], scores[allowed], CANDIDATES)):
        if (
            len(weights) > 1
            and coverage(weights, terms(turn.text[slice(*best_passage(turn.text, weights))])) >= MIN_REPEATED_SHARE
        ):
            return turn
    return None
