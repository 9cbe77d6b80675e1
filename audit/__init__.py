"""The engine. The names exported here are public; everything in the modules below is not."""

from .api.deciding import Receipt
from .errors import (
    MemauditError,
    NotFoundError,
    NothingToReadError,
    QueryError,
    SettingsError,
    StateError,
    WriteBackError,
)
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
    TrailEntry,
    Version,
)
from .review.planning import FileChange, WritePlan
from .review.proof import Checkpoint, Verification, verify_export
from .sources.discovery import find_agents
from .store.snapshot import Table
from .workspace import Workspace

__all__ = [
    "CheckResult",
    "Checkpoint",
    "Dependant",
    "FileChange",
    "FindingView",
    "Impact",
    "MemauditError",
    "MemoryView",
    "NotFoundError",
    "NothingToReadError",
    "Overview",
    "QueryError",
    "QuoteView",
    "Receipt",
    "Relation",
    "SettingsError",
    "SourceView",
    "StateError",
    "Step",
    "Table",
    "Trace",
    "TrailEntry",
    "Verification",
    "Version",
    "Workspace",
    "WriteBackError",
    "WritePlan",
    "find_agents",
    "verify_export",
]
