"""A query's result in each output format."""

import csv
import io
import re
from collections.abc import Callable, Iterable

from rich import box
from rich.table import Table as RichTable
from rich.text import Text

from ...audit import Table
from .formats import plain_value, to_json
from .text import counted, excerpt, harmless

CELL_CHARS = 300

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]<>|&~]")


def cell_text(value: object) -> str:
    if value is None:
        return ""
    plain = plain_value(value)
    return plain if isinstance(plain, str) else to_json(plain, indent=None).strip()


def rich_table(table: Table) -> RichTable:
    shown = RichTable(
        box=box.SIMPLE_HEAD, pad_edge=False, caption=counted(len(table.rows), "row"), caption_justify="left"
    )
    for at, column in enumerate(table.columns):
        is_numeric = all(isinstance(row[at], int | float | None) for row in table.rows)
        shown.add_column(Text(harmless(column)), justify="right" if is_numeric else "left", overflow="fold")
    for row in table.rows:
        shown.add_row(*(Text(excerpt(cell_text(value), CELL_CHARS)) for value in row))
    return shown


def _json(table: Table) -> str:
    """A repeated column name gets a number, or it would hide its twin."""
    names = [f"{name}_{at}" if name in table.columns[:at] else name for at, name in enumerate(table.columns)]
    return to_json(Table(names, table.rows).dicts())


def _csv(table: Table) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    for row in (table.columns, *table.rows):
        writer.writerow(
            ("'" if isinstance(value, str) and _FORMULA.match(value) else "") + harmless(cell_text(value))
            for value in row
        )
    return output.getvalue()


def _markdown(table: Table) -> str:
    def line(values: Iterable[object]) -> str:
        cells = (_MARKDOWN_SYNTAX.sub(r"\\\g<0>", harmless(cell_text(value))).replace("\n", " ") for value in values)
        return f"| {' | '.join(cells)} |\n"

    return line(table.columns) + "|---" * len(table.columns) + "|\n" + "".join(map(line, table.rows))


TEXT_FORMATS: dict[str, Callable[[Table], str]] = {"json": _json, "csv": _csv, "markdown": _markdown}
