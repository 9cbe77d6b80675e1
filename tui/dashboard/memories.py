"""Searchable memories beside the trace of the one under the cursor."""

from typing import ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Input

from ...audit import MemoryView, QuoteView, Workspace
from ..render import labels
from ..render.text import address, counted, excerpt
from ..render.trace_tree import trace_branch
from .background import ask
from .conversation import ConversationScreen
from .outline import Outline
from .rows import Rows


class Memories(Horizontal):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("slash", "search", "Search", priority=True),
        Binding("escape", "to_list", "To the list", show=False),
    ]

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._search = Input(placeholder="/ search by words, id or file:line", compact=True)
        self._list = Rows[MemoryView](_draw, lambda memory: memory.id, lines=2)
        self._trace = Outline()

    def compose(self) -> ComposeResult:
        with Vertical(classes="list"):
            yield self._search
            yield self._list
        yield self._trace

    def on_mount(self) -> None:
        self._trace.border_title = "Trace"
        self._list.focus()

    @on(Input.Changed)
    def reload(self) -> None:
        words = self._search.value
        ask(self, "memories", lambda: self._workspace.memories(words), self._show)

    def action_search(self) -> None:
        self.screen.set_focus(self._search)

    @on(Input.Submitted)
    def action_to_list(self) -> None:
        self._list.focus()

    @on(Rows.Highlighted)
    def _trace_current(self) -> None:
        memory = self._list.current
        ask(self, "trace", lambda: [trace_branch(self._workspace.trace(memory))] if memory else [], self._trace.show)

    @on(Rows.Chosen)
    def _enter_trace(self) -> None:
        self._trace.focus()
        self._trace.action_move(1)

    @on(Outline.Chosen)
    def _open(self, event: Outline.Chosen) -> None:
        if isinstance(item := event.branch.item, QuoteView) and self._list.current:
            self.app.push_screen(ConversationScreen(self._workspace, item, self._list.current.text))

    def _show(self, memories: list[MemoryView]) -> None:
        self._list.border_title = counted(len(memories), "memory", "memories")
        self._list.show(memories, empty="No memory has all of those words.")


def _draw(memory: MemoryView) -> list[Text]:
    facts = Text.assemble("  ", labels.trust(memory.provenance), (f" · T{memory.tier} · {address(memory)}", "dim"))
    return [Text(excerpt(memory.text, 200)), facts]
