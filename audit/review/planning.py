"""Works out what a write-back would change, without changing anything."""

import difflib
import posixpath
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ..errors import WriteBackError
from ..model import Memory
from ..sources.contract import STORE_TAG
from ..sources.decoding import storable
from ..sources.registry import Readers
from ..store.trail import Entry
from .boundary import JSON_SUFFIXES, MARKDOWN_SUFFIXES, Boundary
from .csv_edits import CSV_SUFFIXES, CsvEditor
from .markdown_edits import MarkdownEditor, check_reads_back
from .record_edits import FrontMatterEditor, JsonEditor
from .restoring import CHANGED_AGAIN, taken_back
from .textfile import ERASED, Encoding, bare_lines

Editor = MarkdownEditor | JsonEditor | FrontMatterEditor | CsvEditor


@dataclass(frozen=True)
class Wish:
    """What one decision wants of a file."""

    entry: Entry
    memory: Memory
    text: str | None
    """The new text, or for a revalidation its date."""


@dataclass(frozen=True)
class FileChange:
    path: str
    """Relative to the workspace's root."""
    before: bytes
    after: bytes
    decisions: list[int]
    restores: int | None = None
    """The write that this one takes back."""

    @property
    def diff(self) -> str:
        old, new = bare_lines(self.before), bare_lines(self.after)
        return storable("\n".join(difflib.unified_diff(old, new, self.path, self.path, lineterm="", n=2)))


@dataclass(frozen=True)
class StoreCall:
    """A call for the user to make, in a database or service that memaudit never writes."""

    memory_id: str
    path: str
    call: str


@dataclass
class WritePlan:
    changes: list[FileChange] = field(default_factory=list[FileChange])
    calls: list[StoreCall] = field(default_factory=list[StoreCall])
    refusals: list[str] = field(default_factory=list[str])
    warnings: list[str] = field(default_factory=list[str])

    @property
    def diff(self) -> str:
        return "\n".join(change.diff for change in self.changes)


class Planner:
    def __init__(self, root: Path, memories: list[Memory], joined: Iterable[str] = ()) -> None:
        self.plan = WritePlan()
        self._boundary = Boundary(root, joined)
        self._contents: dict[str, bytes] = {}
        self._markdown: dict[str, MarkdownEditor] = {}
        self._last_cited_lines: dict[str, int] = defaultdict(int)
        for ref in (ref for memory in memories for ref in memory.refs if ref.kind == "lines"):
            name = posixpath.basename(ref.target.replace("\\", "/"))
            self._last_cited_lines[name] = max(self._last_cited_lines[name], ref.last_line)

    def add_wishes(self, wishes: list[Wish]) -> None:
        """One change for each decision and file, so that each can be undone alone."""
        groups: dict[tuple[int, str], list[Wish]] = defaultdict(list)
        for wish in wishes:
            if STORE_TAG in wish.memory.tags:
                self._add_call(wish)
            else:
                groups[wish.entry.batch, wish.memory.path].append(wish)
        for (_, path), group in sorted(groups.items()):
            try:
                before = self._content(path)
                self._add(FileChange(path, before, self._edited(before, group), [wish.entry.seq for wish in group]))
            except WriteBackError as error:
                self.plan.refusals.append(f"{group[0].memory.place} cannot be written: {error}.")

    def add_restoring(
        self, intent: int, path: str, write: tuple[bytes, bytes] | None, older: list[bytes], ways_back: list[Wish]
    ) -> None:
        """By the file as it was before and after the `write`; failing that, by correcting the text back."""
        try:
            current, restored = self._content(path), None
            with suppress(WriteBackError):
                restored = taken_back(current, *write, older) if write else None
            if restored is None and not ways_back:
                raise WriteBackError(CHANGED_AGAIN)
            restored = self._edited(current, ways_back) if restored is None else restored
            self._add(FileChange(path, current, restored, [], intent))
        except WriteBackError as error:
            self.plan.refusals.append(f"{path} cannot be restored: {error}.")

    @cached_property
    def _readers(self) -> Readers:
        return Readers.installed()

    def _add_call(self, wish: Wish) -> None:
        memory, native_call = wish.memory, self._readers.native_call(wish.memory.tags[STORE_TAG])
        if wish.entry.action == "revalidate":
            cause = "its store keeps no date of validation"
        elif any(ERASED in part for part in (memory.key, *memory.tags.values())):
            cause = "its address was erased from memaudit, so it has to be changed by hand"
        elif native_call is None:
            cause = f"the reader {memory.tags[STORE_TAG]} is not installed"
        elif call := native_call(memory, wish.text):
            self.plan.calls.append(StoreCall(memory.id, memory.path, call))
            return
        else:
            cause = "its store has no call for that"
        self.plan.refusals.append(f"{memory.place} cannot be written: {cause}.")

    def _add(self, change: FileChange) -> None:
        if change.before == change.after:
            return
        self.plan.changes.append(change)
        self._contents[change.path] = change.after
        warning = self._boundary.warning(change.path)
        if warning and not change.restores and warning not in self.plan.warnings:
            self.plan.warnings.append(warning)

    def _edited(self, before: bytes, wishes: list[Wish]) -> bytes:
        encoding = Encoding.of(before)
        text = original = encoding.decode(before)
        for wish in wishes:
            editor = self._editor(wish.memory, text)
            if wish.entry.action == "revalidate":
                if not isinstance(editor, JsonEditor):
                    raise WriteBackError("its file keeps no date of validation")
                editor.revalidate(wish.memory, wish.text or "")
            elif wish.text is None:
                editor.retract(wish.memory)
            else:
                editor.correct(wish.memory, wish.text)
            text = editor.text
        if prose := [(wish.memory.text, wish.text) for wish in wishes if wish.memory.form != "record"]:
            check_reads_back(original, text, prose)
        return encoding.encode(text)

    def _editor(self, memory: Memory, text: str) -> Editor:
        path = memory.path
        suffix, last_cited_line = Path(path).suffix.lower(), self._last_cited_lines[posixpath.basename(path)]
        if ERASED in memory.text or ERASED in memory.raw:
            raise WriteBackError("part of it was erased from memaudit, so it has to be edited by hand")
        if memory.form == "record" and suffix in JSON_SUFFIXES:
            return JsonEditor(text, last_cited_line)
        if memory.form == "record" and suffix in CSV_SUFFIXES:
            return CsvEditor(text)
        if suffix not in MARKDOWN_SUFFIXES:
            raise WriteBackError("only Markdown, JSON and CSV memory files are written")
        if memory.form == "record":
            return FrontMatterEditor(text, last_cited_line)
        # One editor keeps track of the lines through all of a file's edits, unless something else has changed it.
        if path not in self._markdown or self._markdown[path].text != text:
            self._markdown[path] = MarkdownEditor(text, last_cited_line)
        return self._markdown[path]

    def _content(self, path: str) -> bytes:
        if path not in self._contents:
            try:
                self._contents[path] = self._boundary.writable(path).read_bytes()
            except OSError as error:
                raise WriteBackError(f"its file cannot be read ({error.strerror})") from error
        return self._contents[path]
