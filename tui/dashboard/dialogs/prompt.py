"""Asks for one line."""

from textual.widgets import Input

from .dialog import Dialog


class Prompt(Dialog[str]):
    def __init__(self, title: str, value: str = "") -> None:
        super().__init__(title, "Enter accept · Esc cancel", Input(value, compact=True))

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.dismiss(event.value.strip())
