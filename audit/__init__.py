"""The engine. The names exported here are public; everything in the modules below is not."""

from .errors import MemauditError, NotFoundError, NothingToReadError, QueryError, SettingsError, StateError
from .results import (
    CheckResult,
    Dependant,
    FindingView,
    Impact,
    MemoryView,
    Overview,
    QuoteView,
    Relation,
    SourceView,
    Step,
    Trace,
)
from .sources.discovery import find_agents
from .store.snapshot import Table
from .workspace import Workspace

__all__ = [
    "CheckResult",
    "Dependant",
    "FindingView",
    "Impact",
    "MemauditError",
    "MemoryView",
    "NotFoundError",
    "NothingToReadError",
    "Overview",
    "QueryError",
    "QuoteView",
    "Relation",
    "SettingsError",
    "SourceView",
    "StateError",
    "Step",
    "Table",
    "Trace",
    "Workspace",
    "find_agents",
]
