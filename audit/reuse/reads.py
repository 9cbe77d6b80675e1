"""Notes what the work on one memory looks at. Whatever hands out a part of the workspace notes it here."""

import zlib
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from ..model import Memory
from ..progress import Progress, silent, tracked

Stakes = dict[int, float]
"""For each term of a search, how far it takes a document towards being found. At 1 it is."""


def key_of(name: str) -> int:
    """Two names that share a key only cost work that was not needed."""
    return zlib.crc32(name.encode("utf-8", "replace"))


@dataclass(slots=True)
class Reads:
    names: set[str] = field(default_factory=set[str])
    keys: set[int] = field(default_factory=set[int])
    searches: list[Stakes] = field(default_factory=list[Stakes])


_current: ContextVar[Reads | None] = ContextVar("reads", default=None)


def note(names: Iterable[str]) -> None:
    """Terms, memory ids, paths and the like."""
    if reads := _current.get():
        reads.names.update(names)


def note_key(key: int) -> None:
    if reads := _current.get():
        reads.keys.add(key)


def note_search(stakes: Stakes) -> None:
    if reads := _current.get():
        reads.searches.append(stakes)


def note_again(earlier: Reads) -> None:
    """For a result that comes from a cache."""
    if reads := _current.get():
        reads.names |= earlier.names
        reads.keys |= earlier.keys
        reads.searches += earlier.searches


@contextmanager
def noting(reads: Reads) -> Generator[Reads]:
    token = _current.set(reads)
    try:
        yield reads
    finally:
        _current.reset(token)


class Batch:
    """Memories that are worked on together, in as many rounds as it takes: a model is asked once for them all."""

    def __init__(self, memories: Sequence[Memory], progress: Progress = silent) -> None:
        self.memories = memories
        self.reads = {memory.id: Reads(names={memory.id}) for memory in memories}
        self._progress = progress

    def each(self, stage: str) -> Iterator[Memory]:
        """What is read between one memory and the next is noted for the first."""
        for memory in tracked(self.memories, stage, self._progress):
            _current.set(self.reads[memory.id])
            yield memory
        _current.set(None)
