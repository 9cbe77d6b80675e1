"""Remembers what each belief rested on, so that a later change beneath it can be seen."""

from ..model import Memory, Origin, make_id
from ..provenance.memory_search import MemorySearch
from ..store.ledger import KnownMemory


def digest(memory: Memory) -> str:
    return make_id("t", memory.text, size=4)


def note_bases(search: MemorySearch, origins: dict[str, Origin], known: dict[str, KnownMemory]) -> None:
    """A belief's basis starts anew when the belief is edited, or its store validates it again."""
    for belief in (memory for memory in search.memories if memory.tier == 2):
        origin, earlier = origins[belief.id], known.get(belief.id)
        support = [search.by_id[link.target_id] for link in origin.links if link.target_id in search.by_id]
        origin.basis = {memory.id: digest(memory) for memory in support}
        if earlier and not earlier.gone and _stands_as_before(belief, earlier.memory):
            origin.basis |= earlier.origin.basis


def _stands_as_before(belief: Memory, earlier: Memory) -> bool:
    return (belief.text, belief.validated, len(belief.refs)) == (earlier.text, earlier.validated, len(earlier.refs))
