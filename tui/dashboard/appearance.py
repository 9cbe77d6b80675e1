"""The light and dark looks, and remembering which was chosen."""

from contextlib import suppress
from pathlib import Path

from rich.terminal_theme import TerminalTheme

DARK = "textual-dark"


def _palette(*colours: str) -> TerminalTheme:
    """Background, foreground, then black, red, green, yellow, blue, magenta, cyan and white."""
    background, foreground, *normal = ((int(rgb[:2], 16), int(rgb[2:4], 16), int(rgb[4:], 16)) for rgb in colours)
    return TerminalTheme(background, foreground, normal)


# The shared renderers name plain terminal colours. Textual's own mapping makes red and magenta look alike.
DARK_COLOURS = _palette(
    "121212", "e0e0e0", "121212", "ff7b72", "7ee787", "e3b341", "79c0ff", "d2a8ff", "56d4dd", "e0e0e0"
)
LIGHT_COLOURS = _palette(
    "e0e0e0", "1f1f1f", "1f1f1f", "b3261e", "116329", "7d4e00", "0550ae", "6f2dbd", "0b6670", "e0e0e0"
)


def remembered_theme(home: Path) -> str:
    with suppress(OSError, UnicodeError):
        return (home / "theme").read_text("utf-8").strip()
    return DARK


def remember_theme(home: Path, theme: str) -> None:
    with suppress(OSError):  # a convenience
        (home / "theme").write_text(theme, "utf-8")
