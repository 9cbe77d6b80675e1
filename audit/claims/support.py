"""Remembers what each belief rested on, so that a later change beneath it can be seen."""

from ..model import Memory, Origin, make_id
from ..store.decisions import Decisions
from ..store.ledger import KnownMemory

GONE = "gone"


def digest(text: str) -> str:
    return make_id("t", text, size=3)


def standing_of(known: KnownMemory, decisions: Decisions) -> str:
    """A digest of what a memory is taken to say. A correction counts from when it is made, written or not."""
    correction = decisions.corrections.get(known.memory.id)
    text = correction.text if correction and correction.version == known.version else known.memory.text
    return GONE if known.gone or text is None else digest(text)


def note_bases(memories: dict[str, Memory], origins: dict[str, Origin], known: dict[str, KnownMemory]) -> None:
    """A belief's basis starts anew when the belief is edited, or its store validates it again."""
    for belief in (memory for memory in memories.values() if memory.tier == 2):
        origin, earlier = origins[belief.id], known.get(belief.id)
        support = [memories[link.target_id] for link in origin.links if link.target_id in memories]
        origin.basis = {memory.id: digest(memory.text) for memory in support}
        if earlier and not earlier.gone and _stands_as_before(belief, earlier.memory):
            origin.basis |= earlier.origin.basis


def _stands_as_before(belief: Memory, earlier: Memory) -> bool:
    return (belief.text, belief.validated, len(belief.refs)) == (earlier.text, earlier.validated, len(earlier.refs))
