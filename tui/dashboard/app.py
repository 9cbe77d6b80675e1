"""The dashboard's frame. It opens on what is stored, and checks behind it."""

from datetime import datetime
from typing import ClassVar

from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Footer, Static

from ...audit import CheckResult, MemauditError, Workspace
from ..render.text import counted, harmless
from .background import ask
from .memories import Memories


class Dashboard(App[None]):
    CSS_PATH = "dashboard.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("q", "quit", "Quit")]

    def __init__(self, workspace: Workspace, *, now: datetime | None = None) -> None:
        super().__init__()
        self.failure: MemauditError | None = None
        self._workspace, self._now = workspace, now
        self._status = Static(markup=False, id="status")
        self._stage = "Checking"

    def compose(self) -> ComposeResult:
        yield self._status
        yield Memories(self._workspace)
        yield Footer()

    def on_mount(self) -> None:
        self._workspace.progress = self._note_progress
        self._ticker = self.set_interval(0.2, lambda: self._say(self._stage))
        if self._workspace.is_checked:
            self.query_one(Memories).reload()
        ask(self, "check", lambda: self._workspace.check(now=self._now), self._checked)

    def _note_progress(self, stage: str, done: int, total: int) -> None:
        self._stage = f"{stage} {done / total:.0%}" if total else stage

    def _checked(self, result: CheckResult) -> None:
        self._ticker.stop()
        overview = result.overview
        unread = "" if overview.complete else f" · {counted(len(overview.problems), 'file')} not read whole"
        self._say(f"{overview.traced:,} of {overview.beliefs + overview.observations:,} traced{unread}")
        for notice in overview.notices:
            self.notify(harmless(notice), severity="warning", markup=False)
        self.query_one(Memories).reload()

    def _say(self, status: str) -> None:
        self._status.update(harmless(f"memaudit  {self._workspace.base.name} · {status}"))
