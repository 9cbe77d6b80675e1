"""Changes one memory in a Markdown file, and no other byte."""

import re
from collections import Counter
from pathlib import Path

from ..errors import WriteBackError
from ..model import Memory
from ..sources.codex.notes import TASK_MARKS
from ..sources.contract import Reading, SourceFile
from ..sources.decoding import storable
from ..sources.hermes.entries import ENTRY_TAGS, MEMORY_FILES, SEPARATOR, entries_in, has_separator
from ..sources.markdown.blocks import table_cells
from ..sources.markdown.reader import read_markdown
from .textfile import line_end, lines_with_ends

_MARKER_ABOVE = re.compile(r"\s*<!--\s*(?:openclaw-memory-(?:promotion|lineage):|observed:).*-->\s*$")
_CELL_NOTES = re.compile(r"<!--(?:(?!<!--).)*?-->|\[(?:src|source|confidence|tier0_ref|ref)\s*:[^\[\]]*\]")
MOVED_ON = "the memory is no longer there as it was last read: the agent, or somebody else, got there first"


class MarkdownEditor:
    def __init__(self, text: str, last_cited_line: int) -> None:
        """Lines up to `last_cited_line` keep their numbers, because other memories cite them by number."""
        self._lines = lines_with_ends(text)
        self._bare = [storable(line).rstrip("\r\n") for line in self._lines]
        self._last_cited_line = last_cited_line

    @property
    def text(self) -> str:
        return "".join(self._lines)

    def correct(self, memory: Memory, new_text: str) -> None:
        limit = MEMORY_FILES.get(Path(memory.path).name) if _is_entry(memory) else None
        if limit and len(new_text) > max(limit, len(memory.text)):
            raise WriteBackError(f"Hermes stops rewriting a file that has an entry of over {limit:,} characters")
        first = self._locate(memory)
        last = first + memory.raw.count("\n")
        block = "".join(self._lines[first : last + 1])
        corrected = _with_cells(block, new_text) if memory.form == "row" else _with_text(block, memory, new_text)
        self._replace(first, last, lines_with_ends(corrected), filler="")

    def retract(self, memory: Memory) -> None:
        first = self._locate(memory)
        last = first + memory.end_line - memory.line
        if _is_entry(memory):
            self._remove_entry(first, last)
            return
        above = first - 1
        # Left behind, a runtime's marker would pass to the next memory.
        while above >= 0 and (not self._bare[above].strip() or _MARKER_ABOVE.match(self._bare[above])):
            first = above if self._bare[above].strip() else first
            above -= 1
        self._replace(first, last, [], filler=re.sub(r"[^|]+", " ", memory.raw) if memory.form == "row" else "")

    def _remove_entry(self, first: int, last: int) -> None:
        """One separator goes with it: Hermes refuses to write to a file that it would not have written so."""
        kept = [at for at, line in enumerate(self._lines) if line and not first <= at <= last]
        above, below = [at for at in kept if at < first], [at for at in kept if at > last]
        following = next((at for at in below if self._bare[at] == SEPARATOR), None)
        preceding = next((at for at in above[::-1] if self._bare[at] == SEPARATOR), None)
        if following is not None:
            last = following
        elif preceding is not None:
            first, final_end = preceding, line_end(self._lines[last])
            for at in [at for at in above if at < preceding][-1:]:
                self._lines[at] = self._lines[at].rstrip("\r\n") + final_end
        self._lines[first : last + 1] = [""] * (last + 1 - first)

    def _replace(self, first: int, last: int, new_lines: list[str], filler: str) -> None:
        """A removed line leaves an empty slot, so that the next edit still finds its own."""
        for at in range(first, min(last + 1, len(self._lines))):
            kept_blank = filler + line_end(self._lines[at]) if at < self._last_cited_line else ""
            self._lines[at] = new_lines[at - first] if at - first < len(new_lines) else kept_blank

    def _locate(self, memory: Memory) -> int:
        wanted = memory.raw.split("\n")
        places = [
            at
            for at, line in enumerate(self._bare)
            if line == wanted[0] and self._bare[at : at + len(wanted)] == wanted
        ]
        if not places:
            raise WriteBackError(MOVED_ON)
        if memory.line - 1 in places:
            return memory.line - 1
        if len(places) > 1 or not self._is_under(places[0], memory):
            raise WriteBackError("its line has moved, and cannot be told from another; run check first")
        return places[0]

    def _is_under(self, at: int, memory: Memory) -> bool:
        """The one line left with this text may be its twin from another section."""
        heading = next((line for line in reversed(self._bare[:at]) if re.match(r"#{1,6} ", line)), "")
        return heading.strip("# \t")[:40] in memory.context


def check_reads_back(before: str, after: str, edits: list[tuple[str, str | None]]) -> None:
    """Markdown has no escapes to rely on, so the result is read as a scan would read it."""
    old_texts, new_texts = Counter(old for old, _ in edits), Counter(new for _, new in edits if new)
    # Hermes's entries are no Markdown, and a file with one of them has no separator to show it.
    is_entries = not old_texts - _entries(before) and (has_separator(before) or bool(old_texts - _texts(before)))
    read = _entries if is_entries else _texts
    if not is_entries:
        old_texts, new_texts = (Counter(map(_unmarked, texts.elements())) for texts in (old_texts, new_texts))
    if read(before) - old_texts + new_texts - read(after):
        raise WriteBackError("the result would read as other memories than those meant; reword it, or edit by hand")


def memories_in(markdown: str) -> list[Memory]:
    reading = Reading()
    read_markdown(SourceFile(Path(), ""), reading, storable(markdown))
    return reading.memories


def _texts(markdown: str) -> Counter[str]:
    return Counter(_unmarked(memory.text) for memory in memories_in(markdown))


def _is_entry(memory: Memory) -> bool:
    return ENTRY_TAGS.items() <= memory.tags.items()


def _entries(text: str) -> Counter[str]:
    return Counter(entry.text for entry in entries_in(storable(text)))


def _unmarked(text: str) -> str:
    return TASK_MARKS.sub("", text)


def _with_text(block: str, memory: Memory, new_text: str) -> str:
    wrapped_or_quoted = re.compile(r"\s[\s>]*".join(map(re.escape, memory.text.split())))
    found = wrapped_or_quoted.search(storable(block), _content_start(block, memory))
    if found is None:
        raise WriteBackError("its annotations stand in the middle of its text, so it has to be edited by hand")
    return block[: found.start()] + new_text + block[found.end() :]


def _with_cells(row: str, new_text: str) -> str:
    """The cells that stay keep their padding."""
    new_cells, pieces = table_cells(f"| {new_text} |"), re.split(r"(?<!\\)\|", row)
    first = row.lstrip().startswith("|")
    if len(new_cells) != (count := len(table_cells(row))):
        raise WriteBackError(f"it is a table row, so its new text needs {count} cells with | between them")
    for at, cell in enumerate(new_cells, first):
        notes = "".join(_CELL_NOTES.findall(pieces[at]))
        old = pieces[at].replace(notes, "").strip()
        pieces[at] = pieces[at].replace(old, cell, 1) if old else f" {cell}{pieces[at]}" if cell else pieces[at]
    return "|".join(pieces)


def _content_start(block: str, memory: Memory) -> int:
    """Past the bullet and the date, which a very short text could be found in."""
    prefix = re.match(r"\s*(?:[-*+]|\d{1,3}[.)])\s+(?:\[\d[^\]]*\d\]\s*)?", block) if memory.form == "bullet" else None
    return prefix.end() if prefix and not memory.text.startswith("[") else 0
