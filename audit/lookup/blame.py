"""A memory file as it stands, with the memory on each line."""

from pathlib import Path

from ..errors import NotFoundError
from ..results import FileLine, MemoryView
from ..sources.decoding import UnreadableError, decode, read_bytes, split_lines
from ..store.database import literal
from ..store.snapshot import Snapshot
from .rows import fetch


def blame(snapshot: Snapshot, base: Path, path: str) -> list[FileLine]:
    memories = fetch(snapshot, MemoryView, f"memories WHERE path = {literal(path)} AND state IN ('live', 'pending')")
    if not memories:
        raise NotFoundError(f"{path} holds no memories.")
    if path.startswith("live/") or path.endswith((".db", ".sqlite", ".sqlite3")):
        return [FileLine(one.line, one.text, one) for one in sorted(memories, key=lambda one: one.line)]
    try:
        lines = split_lines(decode(read_bytes(base / path)))
    except (OSError, UnreadableError) as error:
        raise NotFoundError(f"{path} cannot be read ({error}).") from error
    on_line = {number: memory for memory in memories for number in range(memory.line, memory.end_line + 1)}
    return [FileLine(number, text, on_line.get(number)) for number, text in enumerate(lines, 1)]
