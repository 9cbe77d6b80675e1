"""One line for what is going on: the scan, the last decision, and what is pending."""

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import ProgressBar, Static

from ....audit import Overview
from ....audit.language.plurals import counted
from ...render.text import excerpt


class StatusBar(Horizontal):
    def __init__(self) -> None:
        super().__init__()
        self._left, self._right = Static(id="doing"), Static(id="standing")
        self._bar = ProgressBar(show_eta=False, show_percentage=False)
        self._bar.display = False

    def compose(self) -> ComposeResult:
        yield self._left
        yield self._right
        yield self._bar

    def show_progress(self, stage: str, done: int, total: int) -> None:
        self._bar.display = bool(stage)
        self._bar.update(total=total or None, progress=done)

    def show(self, last_done: str, overview: Overview | None, mode: str, *, may_judge: bool) -> None:
        facts: list[Text] = []
        if overview:
            total = overview.beliefs + overview.observations
            facts += [Text(f"{overview.pending:,} pending: w writes", "bold yellow")] if overview.pending else []
            facts += (
                []
                if overview.complete
                else [Text(f"{counted(len(overview.problems), 'file')} not read whole", "bold red")]
            )
            facts += [Text(f"traced {overview.traced / total:.0%}")] if total and not (last_done and facts) else []
            facts += [] if overview.models or last_done else [Text("no models")]
        unread = overview.to_judge - overview.judged if overview and may_judge else 0
        offer = f"J has a model read {counted(unread, 'memory', 'memories')}" if unread else ""
        self._left.update(Text(excerpt(last_done, 200)) if last_done else Text(offer, "dim"))
        self._right.update(Text(" · ").join([*facts, Text(mode)]))
