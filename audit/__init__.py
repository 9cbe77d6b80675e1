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
from .lookup.reports import Report
from .results import (
    CheckResult,
    Dependant,
    FileLine,
    FindingView,
    Impact,
    MemoryView,
    Overview,
    QuoteView,
    Relation,
    SessionView,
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
    "FileLine",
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
    "Report",
    "SessionView",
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
