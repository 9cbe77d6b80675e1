"""All that came from a source, before it is retracted."""

from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

from ....audit.results import Fallout
from ...render.fallout import fallout_lines
from .dialog import Dialog


class RetractionPreview(Dialog[bool]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("y", "agree", "Retract"), Binding("n", "dismiss", "Cancel")]

    def __init__(self, source: str, fallout: Fallout) -> None:
        content = VerticalScroll(Static(Text("\n").join(fallout_lines(fallout))))
        super().__init__(f"Retract all that came from {source}?", "y retract · Esc cancel", content)

    def action_agree(self) -> None:
        self.dismiss(True)
