"""Finds memories by place and by words."""

from collections import defaultdict
from functools import cached_property

from ..language.term_index import TermIndex, coverage
from ..language.words import terms
from ..model import Link, Memory, Method


class MemorySearch:
    def __init__(self, memories: list[Memory]) -> None:
        self.memories = memories
        self.by_id = {memory.id: memory for memory in memories}
        self._by_path: dict[str, list[Memory]] = defaultdict(list)
        self._by_scope: dict[str, list[Memory]] = defaultdict(list)
        self._pools: dict[str, tuple[list[Memory], TermIndex]] = {}
        for memory in memories:
            self._by_path[memory.path].append(memory)
            self._by_scope[memory.scope].append(memory)

    @cached_property
    def index(self) -> TermIndex:
        return TermIndex.of(memory.text for memory in self.memories)

    def in_file(self, path: str) -> list[Memory]:
        return self._by_path.get(path, [])

    def like(self, memory: Memory, count: int) -> list[Memory]:
        """The memories of the same scope that share most words with this one."""
        if memory.scope not in self._pools:
            self._pools[memory.scope] = self._pool(memory.scope)
        pool, index = self._pools[memory.scope]
        found = (pool[at] for at in index.nearest(self.index.weights(terms(memory.text)), count))
        return [other for other in found if other is not memory]

    def share_in(self, text: str, other: Memory) -> float:
        """How much of a text is found in a memory."""
        return coverage(self.index.weights(terms(text)), terms(other.text))

    def fit(self, memory: Memory, other: Memory) -> float:
        return max(self.share_in(clue, other) for clue in (memory.text, *memory.evidence))

    def link(self, memory: Memory, target: Memory, method: Method, note: str = "") -> Link:
        return Link(target.id, target.tier, method, round(self.fit(memory, target), 2), note=note)

    def _pool(self, scope: str) -> tuple[list[Memory], TermIndex]:
        pool = self._by_scope[scope] + self._by_scope[""] if scope else self.memories
        if len(pool) == len(self.memories):
            return self.memories, self.index
        return pool, TermIndex.of(memory.text for memory in pool)


def share_scope(one: Memory, other: Memory) -> bool:
    return one.scope == other.scope or not one.scope or not other.scope
