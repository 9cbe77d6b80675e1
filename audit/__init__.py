"""The engine. The names exported here are public; everything in the modules below is not."""

# The names load on first use: the guard starts at every tool call, and passes through this package.
TYPE_CHECKING = False
if TYPE_CHECKING:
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
    from .exports.layout import ExportError, Manifest
    from .exports.reader import Exports
    from .lookup.reports import Report
    from .results import (
        CheckResult,
        Dependant,
        Fallout,
        FileLine,
        FindingView,
        Impact,
        MemoryView,
        Overview,
        QuoteView,
        Relation,
        SessionView,
        SourceView,
        Spared,
        SpeakerEvent,
        SpeakerView,
        Step,
        Trace,
        TrailEntry,
        Version,
    )
    from .review.planning import FileChange, StoreCall, WritePlan
    from .review.proof import Checkpoint, Verification, verify_export
    from .sources.discovery import find_agents
    from .store.snapshot import Table
    from .workspace import Workspace
else:

    def __getattr__(name: str) -> object:
        from importlib import import_module

        for home in _HOMES if name in __all__ else ():
            if hasattr(module := import_module(f".{home}", __name__), name):
                return globals().setdefault(name, getattr(module, name))
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


_HOMES = (
    "errors",
    "results",
    "api.deciding",
    "lookup.reports",
    "review.planning",
    "review.proof",
    "sources.discovery",
    "store.snapshot",
    "workspace",
    "exports.layout",
    "exports.reader",
)

__all__ = [
    "CheckResult",
    "Checkpoint",
    "Dependant",
    "ExportError",
    "Exports",
    "Fallout",
    "FileChange",
    "FileLine",
    "FindingView",
    "Impact",
    "Manifest",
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
    "Spared",
    "SpeakerEvent",
    "SpeakerView",
    "StateError",
    "Step",
    "StoreCall",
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
