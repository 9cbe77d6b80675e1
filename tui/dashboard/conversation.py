"""A quote within its conversation."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Footer

from ...audit import QuoteView, Workspace
from ..render.text import harmless
from ..render.trace_tree import turn_branch
from .background import ask
from .outline import Outline


class ConversationScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "Back")]

    def __init__(self, workspace: Workspace, quote: QuoteView, claim: str) -> None:
        super().__init__()
        self._workspace, self._quote, self._claim = workspace, quote, claim

    def compose(self) -> ComposeResult:
        yield Outline(marks_cursor_always=True)
        yield Footer()

    def on_mount(self) -> None:
        self.query_one(Outline).border_title = Text(harmless(self._quote.path))
        ask(self, "conversation", lambda: self._workspace.conversation(self._quote), self._show)

    def _show(self, turns: list[QuoteView]) -> None:
        self.query_one(Outline).show([turn_branch(turn, self._claim) for turn in turns], select=self._quote.id)
