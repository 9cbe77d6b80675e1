"""What the app asks of every tab, and of the explorer."""

from textual.containers import Container

from .desk import Desk


class Pane(Container):
    HELP = ""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk = desk
        self.workspace = desk.workspace

    def reload(self) -> None:
        """Show what is stored now, keeping the cursor and the filter."""

    def take_focus(self) -> None:
        self.screen.set_focus(self.query("Rows, Outline, TextArea, VerticalScroll").first())
