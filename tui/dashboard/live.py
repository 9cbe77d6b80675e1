"""Keeps the index up to date while the dashboard is open."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from textual.message import Message
from textual.widget import Widget
from watchfiles import awatch

from ...audit import MemauditError, Workspace
from ...audit.guard import log
from ...audit.scan.refusals import REFUSED
from ...audit.store.trail import Entry
from ..render.text import counted
from .background import ask, reported
from .scan_process import scan

QUIET_MILLISECONDS = 400
POLL_SECONDS = 1.0


class Live(Widget):
    """It has no looks: it is a widget so that its workers end with the app."""

    @dataclass
    class Progressed(Message):
        """With no stage, the scan is over."""

        stage: str = ""
        done: int = 0
        total: int = 0

        def can_replace(self, message: Message) -> bool:
            return isinstance(message, Live.Progressed)

    class Stored(Message):
        """The index or the record has something new."""

    @dataclass
    class Failed(Message):
        error: MemauditError

    def __init__(self, workspace: Workspace, now: datetime | None) -> None:
        super().__init__()
        self.is_paused = False
        self.is_watching = False
        self._workspace, self._now = workspace, now
        self._is_wanted = self._is_scanning = self._missed_a_change = False
        self._stored = self._stamps()
        self._guard_stamps: list[int] = []
        self._told_until = datetime.now(UTC)

    def on_mount(self) -> None:
        self.set_interval(POLL_SECONDS, self._announce)
        self.set_interval(POLL_SECONDS, self._hear_guard)
        self.call_after_refresh(self.rescan)

    def rescan(self) -> None:
        """Requests that come during a scan are served by one more."""
        self._is_wanted = True
        if not self._is_scanning:
            self._is_scanning = True
            self.run_worker(self._scan(), group="scan")

    def toggle_pause(self) -> None:
        self.is_paused = not self.is_paused
        if self._missed_a_change and not self.is_paused:
            self._missed_a_change = False
            self.rescan()

    async def _scan(self) -> None:
        while self._is_wanted:
            self._is_wanted = False
            self._progress("Checking", 0, 0)
            try:
                await scan(self._workspace, self._now, self._progress)
            except MemauditError as error:
                self.post_message(self.Failed(error))
            self._announce()
        self._is_scanning = False
        if self._workspace.is_checked and not self.is_watching:
            self.is_watching = True
            self.run_worker(self._watch(), group="watch")
        self.post_message(self.Progressed())

    async def _watch(self) -> None:
        with reported(self):
            folders = await asyncio.to_thread(self._workspace.folders_read)
            async for changes in awatch(*folders, step=QUIET_MILLISECONDS, ignore_permission_denied=True):
                if not all(Path(path).is_relative_to(self._workspace.home) for _, path in changes):
                    self._missed_a_change = self.is_paused
                    if not self.is_paused:
                        self.rescan()
        self.is_watching = False

    def _progress(self, stage: str, done: int, total: int) -> None:
        self.post_message(self.Progressed(stage, done, total))

    def _announce(self) -> None:
        """Also catches what another process has checked or decided."""
        if (stamps := self._stamps()) != self._stored and self._workspace.is_checked:
            self._stored = stamps
            self.post_message(self.Stored())

    def _hear_guard(self) -> None:
        """A refused write changes no file, so no scan follows it."""
        with suppress(OSError):
            stamps = log.stamps(str(self._workspace.home))
            if stamps != self._guard_stamps and self._workspace.is_checked:
                self._guard_stamps = stamps
                ask(self, "guard", self._workspace.guard_entries, self._tell_of)

    def _tell_of(self, entries: list[Entry]) -> None:
        """By their time in the trail, since a scan may have been the one to put them there."""
        if refused := [entry for entry in entries if entry.action == REFUSED and entry.time > self._told_until]:
            self._told_until = refused[-1].time
            news = f"The guard refused {counted(len(refused), 'write')} to memory. See the Trail."
            self.app.notify(news, severity="warning", timeout=12)
        self._announce()

    def _stamps(self) -> list[int]:
        with suppress(OSError):
            return [file.stat().st_mtime_ns for file in (self._workspace.state.index, self._workspace.state.record)]
        return []
