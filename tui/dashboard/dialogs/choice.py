"""Asks for one of several things."""

from rich.text import Text

from ...render.text import excerpt
from ..widgets.rows import Rows
from .dialog import Dialog


class Choice(Dialog[str]):
    def __init__(self, title: str, labels: dict[str, str]) -> None:
        """The answer is a key of `labels`."""
        self._rows = Rows[str](lambda key: [Text(excerpt(labels[key], 200))], lambda key: key)
        self._rows.styles.height = min(len(labels), 16)
        self._keys = list(labels)
        super().__init__(title, "Enter choose · Esc cancel", self._rows)

    def on_mount(self) -> None:
        self._rows.show(self._keys)

    def on_rows_chosen(self, event: Rows.Chosen) -> None:
        self.dismiss(event.item)
