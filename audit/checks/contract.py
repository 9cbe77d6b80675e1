"""What a check is given and what it gives back."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime

from ..language.models import Models
from ..model import Finding, Memory, Origin
from ..provenance.corpus import Corpus
from ..provenance.memory_search import MemorySearch
from ..settings import Settings
from ..store.ledger import KnownMemory


@dataclass
class Case:
    """A workspace, read and linked."""

    search: MemorySearch
    known: dict[str, KnownMemory]
    """Every memory ever seen, gone ones included."""
    corpus: Corpus
    models: Models
    settings: Settings
    as_of: datetime

    @property
    def memories(self) -> list[Memory]:
        return self.search.memories

    def origin(self, memory: Memory) -> Origin:
        return self.known[memory.id].origin


@dataclass(frozen=True)
class Check:
    """A module of this package that has one as `CHECK` is found and run."""

    id: str
    summary: str
    run: Callable[[Case], Iterable[Finding]]
