"""The diff of the agent's files, before anything is written."""

from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

from ....audit import WritePlan
from ...render.changes import file_diff
from ...render.text import harmless
from .dialog import Dialog


class WritePreview(Dialog[bool]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("y", "agree", "Write"), Binding("n", "dismiss", "Leave pending")]

    def __init__(self, plan: WritePlan) -> None:
        remarks = [Text(f"Warning: {warning}\n", "yellow") for warning in plan.warnings]
        remarks += [Text(f"Left out: {harmless(refusal)}\n", "red") for refusal in plan.refusals]
        remarks += [Text("Pending until you make these calls in the store:", "bold")] if plan.calls else []
        remarks += [Text(harmless(call.call)) for call in plan.calls]
        content = Static(Text("\n").join([*remarks, file_diff(plan.diff)]))
        asking = ("Change the agent's files?", "y write · Esc leave pending")
        super().__init__(*(asking if plan.changes else ("Calls for the store", "Esc close")), VerticalScroll(content))

    def action_agree(self) -> None:
        self.dismiss(True)
