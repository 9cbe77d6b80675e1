"""Pairs of memory lines that conflict or only look as if they did. Each is a workspace with no transcripts."""

import re
from pathlib import Path

import msgspec

from . import EvaluationError
from .scratch import audited

RULES = ("contradiction", "superseded")


class Pair(msgspec.Struct):
    a: str
    b: str
    heading_a: str
    heading_b: str
    date_a: str | None
    date_b: str | None
    conflict: bool


def load_pairs(file: Path) -> list[Pair]:
    pairs: list[Pair] = []
    for number, line in enumerate(file.read_bytes().splitlines(), 1):
        try:
            pairs.append(msgspec.json.decode(line, type=Pair))
        except msgspec.DecodeError as error:
            raise EvaluationError(f"{file}:{number}: {error}") from error
    return pairs


def is_flagged(pair: Pair, scratch: Path, *, models: bool) -> bool:
    folder = scratch / "pair"
    folder.mkdir(parents=True)
    _write_line(folder, pair.a, pair.heading_a, pair.date_a)
    _write_line(folder, pair.b, pair.heading_b, pair.date_b)
    with audited(folder, scratch / "state", None, models=models) as workspace:
        return any(finding.rule in RULES for finding in workspace.last_check().failing())


def _write_line(folder: Path, text: str, context: str, date: str | None) -> None:
    """A line under a dated heading is a diary entry; any other stands in long-term memory."""
    headings = context.split(" / ")
    is_diary = re.fullmatch(r"\d{4}-\d\d-\d\d", headings[0])
    file = folder / (f"{headings[0]}.md" if is_diary else "MEMORY.md")
    line = text if text.startswith(("- ", "|")) else f"- {text}"
    titles = "".join(f"{'#' * level} {title}\n" for level, title in enumerate(headings, 2))
    with file.open("a", encoding="utf-8") as memory:
        memory.write(f"{titles}{f'<!-- observed: {date} -->' if date and not is_diary else ''}\n{line}\n\n")
