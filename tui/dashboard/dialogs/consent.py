"""What the judge would be sent, and to whom, before the first time."""

from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.widgets import Static

from ....audit import JudgePlan
from ...render.judging import what_is_sent
from ...render.text import harmless
from .dialog import Dialog


class Consent(Dialog[bool]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("y", "agree", "Send"), Binding("n", "dismiss", "Cancel")]

    def __init__(self, plan: JudgePlan, recipient: str) -> None:
        question = f"This sends {what_is_sent(plan)} to {harmless(recipient)}."
        terms = "It can raise findings and propose wording, and changes nothing. You are asked once for this workspace."
        super().__init__(
            "Have a model read this memory?", "y send · Esc cancel", Static(Text(f"{question}\n\n{terms}"))
        )

    def action_agree(self) -> None:
        self.dismiss(True)
