"""Carries a person's decisions to the engine, one at a time and in order."""

import asyncio
import posixpath
from collections.abc import Callable
from typing import Any

from textual.app import App
from textual.message import Message

from ...audit import Fallout, MemoryView, QuoteView, Receipt, Workspace, WriteBackError, WritePlan
from ...audit.language.plurals import counted
from .background import reported
from .dialogs.correction import Correction, CorrectionDialog
from .dialogs.prompt import Prompt
from .dialogs.retraction_preview import RetractionPreview
from .dialogs.write_preview import WritePreview
from .widgets.notices import Notice

Decision = Callable[[str | None], Receipt]
"""Takes the reason."""


class Decided(Message):
    def __init__(self, *, changes_memory: bool) -> None:
        super().__init__()
        self.changes_memory = changes_memory


class Desk:
    def __init__(self, app: App[Any], workspace: Workspace, *, read_only: bool) -> None:
        self.workspace = workspace
        self.read_only = read_only
        self.reason = ""
        """Goes with the next decision."""
        self.last_done = ""
        self.unsettled = 0
        """How many decisions are on their way."""
        self._app = app
        self._turn = asyncio.Lock()
        self._made: dict[int, str] = {}
        """What each decision of this sitting did, by its entry in the trail."""
        workspace.rechecks = False  # the scan process does that

    def decide(self, done: str, decision: Decision, *, changes_memory: bool = False, then_write: bool = False) -> None:
        reason, self.reason = self.reason or None, ""

        def record() -> None:
            self._made[decision(reason).seq] = done
            self.last_done = f"{done} · z undoes it"

        self._in_turn(record, changes_memory=changes_memory, then=self.write if then_write else None)

    def undo(self, seq: int | None = None) -> None:
        """By default this sitting's last decision. A file that it changed is offered for restoring."""
        restorable: list[WritePlan] = []

        def offer(plan: WritePlan) -> bool:
            restorable.append(plan)
            return False

        def record() -> None:
            chosen = seq or next(reversed(self._made), None)
            if chosen is None:
                self.last_done = "Nothing to undo here; the Trail tab can undo earlier decisions"
                return
            undone = self._made.pop(chosen, f"entry {chosen}")
            try:
                self.workspace.undo(chosen, write=offer)
            except WriteBackError:
                self.workspace.undo(chosen)
                self._app.post_message(Notice("It is undone, but its file cannot be restored. Edit that by hand."))
            self.last_done = f"Undone: {undone}"

        self._in_turn(record, changes_memory=True, then=lambda: restorable and self._preview(restorable[0]))

    def correct(self, memory: MemoryView) -> None:
        def save(correction: Correction | None) -> None:
            if correction:
                self.reason = correction.reason
                self.decide(
                    "Correction saved",
                    lambda why: self.workspace.correct(memory.id, correction.text, why=why),
                    changes_memory=True,
                    then_write=correction.write,
                )

        self._app.push_screen(CorrectionDialog(memory, self.reason), save)

    def retract(self, ids: list[str]) -> None:
        done = f"Retracted {counted(len(ids), 'memory', 'memories')}"
        self.decide(done, lambda why: self.workspace.retract(ids, why=why), changes_memory=True)

    def retract_from(self, source: str | QuoteView | MemoryView, name: str) -> None:
        """Show all that came from a source, and retract it if the person agrees."""
        found: list[Fallout] = []

        def answered(agreed: bool | None) -> None:
            if agreed:
                self.retract([memory.id for memory in found[0].memories])

        def preview() -> None:
            if found[0].memories:
                self._app.push_screen(RetractionPreview(name, found[0]), answered)
            else:
                reasons = "; ".join(dict.fromkeys(spared.reason for spared in found[0].spared))
                stays = f" What is linked to it stays: {reasons}." if reasons else ""
                self._app.post_message(Notice(f"Nothing from {name} is left to retract.{stays}", "Not retracted"))

        self._in_turn(lambda: found.append(self.workspace.coming_from(source)), then=preview)

    def revalidate(self, ids: list[str]) -> None:
        self.decide("Revalidated", lambda why: self.workspace.revalidate(ids, why=why), changes_memory=True)

    def ask_reason(self) -> None:
        def keep(reason: str | None) -> None:
            self.reason = self.reason if reason is None else reason
            self.last_done = f"Reason for the next decision: {self.reason}" if self.reason else ""
            self._app.post_message(Decided(changes_memory=False))

        self._app.push_screen(Prompt("Reason for the next decision", self.reason), keep)

    def write(self) -> None:
        """Show what every pending correction would change, and write it if the person agrees."""
        plans: list[WritePlan] = []
        self._in_turn(lambda: plans.append(self.workspace.plan_writes()), then=lambda: self._preview(plans[0]))

    def _preview(self, plan: WritePlan) -> None:
        def apply() -> None:
            self.last_done = f"Wrote {', '.join(map(posixpath.basename, self.workspace.apply(plan)))}"

        def answered(agreed: bool | None) -> None:
            if agreed and plan.changes:
                self._in_turn(apply, changes_memory=True)

        if plan.changes or plan.calls:
            self._app.push_screen(WritePreview(plan), answered)
        elif plan.refusals:
            for refusal in plan.refusals:
                self._app.post_message(Notice(refusal, "Not written"))
        else:
            self._app.notify("No correction is pending.")

    def _in_turn(
        self, act: Callable[[], None], *, changes_memory: bool = False, then: Callable[[], object] | None = None
    ) -> None:
        async def work() -> None:
            async with self._turn:
                with reported(self._app):
                    await asyncio.to_thread(act)
                    if then:
                        then()
            self.unsettled -= 1
            self._app.post_message(Decided(changes_memory=changes_memory))

        self.unsettled += 1
        self._app.run_worker(work(), group="decide")

    async def finish(self) -> None:
        """Quitting must not drop a decision that a key has already made."""
        while self.unsettled:
            await asyncio.sleep(0.02)
