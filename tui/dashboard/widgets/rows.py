"""A list that draws only its visible rows, so that its length costs nothing."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.cache import LRUCache
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

Item = TypeVar("Item")

CURSOR = "▌"
REMEMBERED_LINES = 500


class Rows(ScrollView, Generic[Item], can_focus=True):
    COMPONENT_CLASSES: ClassVar[set[str]] = {"rows--cursor", "rows--empty"}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "move(1)", "Down", show=False),
        Binding("up,k", "move(-1)", "Up", show=False),
        Binding("pagedown", "page(1)", "Page down", show=False),
        Binding("pageup", "page(-1)", "Page up", show=False),
        Binding("home,g", "jump(0)", "Top", show=False),
        Binding("end,G", "jump(-1)", "Bottom", show=False),
        Binding("enter", "choose", "Open", show=False),
    ]

    class Highlighted(Message):
        """The cursor has moved, or the list has been replaced."""

    @dataclass
    class Chosen(Message):
        item: Any

    def __init__(self, draw: Callable[[Item], list[Text]], key: Callable[[Item], Hashable], *, lines: int = 1) -> None:
        """`draw` gives an item's `lines` lines. `key` finds the cursor's item again when the list is replaced."""
        super().__init__()
        self.items: Sequence[Item] = ()
        self.cursor = 0
        self._draw, self._key, self.lines = draw, key, lines
        self._when_empty = ""
        self._drawn: LRUCache[Hashable, Strip] = LRUCache(REMEMBERED_LINES)

    @property
    def current(self) -> Item | None:
        return self.items[self.cursor] if self.items else None

    def show(self, items: Sequence[Item], *, empty: str = "", select: Hashable | None = None) -> None:
        """The cursor stays on its item, or in its place if the item has gone."""
        wanted = select if select is not None or self.current is None else self._key(self.current)
        self.items, self._when_empty = items, empty
        self.set_lines(self.lines)
        self.move_to(next((at for at, item in enumerate(items) if self._key(item) == wanted), self.cursor))

    def set_lines(self, lines: int) -> None:
        self.lines = lines
        self._drawn.clear()
        self.virtual_size = Size(0, len(self.items) * lines)
        self._reveal_cursor()
        self.refresh()

    def move_to(self, position: int) -> None:
        self.cursor = max(min(position, len(self.items) - 1), 0)
        self._reveal_cursor()
        self.refresh()
        self.post_message(self.Highlighted())

    def action_move(self, steps: int) -> None:
        if 0 <= self.cursor + steps < len(self.items):
            self.move_to(self.cursor + steps)

    def action_page(self, pages: int) -> None:
        self.move_to(self.cursor + pages * max(self.size.height // self.lines, 1))

    def action_jump(self, position: int) -> None:
        self.move_to(position % max(len(self.items), 1))

    def action_choose(self) -> None:
        if self.items:
            self.post_message(self.Chosen(self.current))

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset and (position := (self.scroll_offset.y + offset.y) // self.lines) < len(self.items):
            self.move_to(position)
            if event.chain > 1:
                self.action_choose()

    def on_resize(self) -> None:
        self._reveal_cursor()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._drawn.clear()

    def render_line(self, y: int) -> Strip:
        at = self.scroll_offset.y + y
        key = at, at // self.lines == self.cursor, self.scrollable_content_region.width, self.has_focus
        if key not in self._drawn:
            self._drawn[key] = self._draw_line(y)
        return self._drawn[key]

    def _draw_line(self, y: int) -> Strip:
        position, line = divmod(self.scroll_offset.y + y, self.lines)
        width, style = self.scrollable_content_region.width, self.rich_style
        if position < len(self.items):
            is_current = position == self.cursor
            style = self.get_component_rich_style("rows--cursor") if is_current else style
            text = Text.assemble(CURSOR if is_current else " ", self._draw(self.items[position])[line])
        else:
            hint = Text(self._when_empty).wrap(self.app.console, max(width - 2, 10))
            text = Text(f" {hint[y - 1].plain}" if not self.items and 0 < y <= len(hint) else "")
            style = self.get_component_rich_style("rows--empty")
        text.truncate(width, overflow="ellipsis", pad=True)
        return Strip(text.render(self.app.console)).apply_style(style).adjust_cell_length(width, style)

    def _reveal_cursor(self) -> None:
        row = Region(0, self.cursor * self.lines, 1, self.lines)
        self.scroll_to_region(row, animate=False, force=True, immediate=True)
