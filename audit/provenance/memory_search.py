"""Finds memories by place and by words."""

from collections import defaultdict
from functools import cached_property

from ..language.term_index import TermIndex, best, coverage
from ..language.words import terms
from ..model import Link, Memory, Method


class MemorySearch:
    def __init__(self, memories: list[Memory]) -> None:
        self.memories = memories
        self.by_id = {memory.id: memory for memory in memories}
        self._by_path: dict[str, list[Memory]] = defaultdict(list)
        for memory in memories:
            self._by_path[memory.path].append(memory)

    @cached_property
    def index(self) -> TermIndex:
        return TermIndex.of(memory.text for memory in self.memories)

    def in_file(self, path: str) -> list[Memory]:
        return self._by_path.get(path, [])

    def like(self, memory: Memory, count: int) -> list[Memory]:
        """The memories of the same scope that share most words with this one."""
        found = (self.memories[at] for at in best(*self.index.search(self.index.weights(terms(memory.text))), count))
        return [other for other in found if other is not memory and share_scope(memory, other)]

    def share_in(self, text: str, other: Memory) -> float:
        """How much of a text is found in a memory."""
        return coverage(self.index.weights(terms(text)), terms(other.text))

    def fit(self, memory: Memory, other: Memory) -> float:
        return max(self.share_in(clue, other) for clue in (memory.text, *memory.evidence))

    def link(self, memory: Memory, target: Memory, method: Method, note: str = "") -> Link:
        return Link(target.id, target.tier, method, round(self.fit(memory, target), 2), note=note)


def share_scope(one: Memory, other: Memory) -> bool:
    return one.scope == other.scope or not one.scope or not other.scope
