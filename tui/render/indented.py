"""An indented block. Rich's own padding fills every line with spaces, which shows in a log or a diff."""

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.segment import Segment

INDENT = "  "


class Indented:
    def __init__(self, *renderables: RenderableType) -> None:
        self._content = Group(*renderables)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for line in console.render_lines(
            self._content, options.update_width(options.max_width - len(INDENT)), pad=False
        ):
            yield from (Segment(INDENT), *line, Segment.line())
