"""Works out what a write-back would change, without changing anything."""

import difflib
import posixpath
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import WriteBackError
from ..model import Memory
from ..sources.discovery import layout_of
from ..sources.layout import CLAUDE_FILES
from ..sources.openclaw.layout import OpenClawLayout
from .markdown_edits import MarkdownEditor
from .record_edits import FrontMatterEditor, JsonEditor
from .textfile import Encoding, lines_with_ends

UNTRUSTED_WARNING = (
    "OpenClaw keeps a hash of {name}. After an edit from outside, the agent's next write to it marks the file "
    "untrusted, and an untrusted {name} is no longer loaded. To avoid that, leave the correction pending and ask the "
    "agent, in a direct chat, to make this edit."
)
_WATCHED_BY_OPENCLAW = ("memory.md", "user.md")


@dataclass(frozen=True)
class Wish:
    """What one decision wants of a file."""

    seq: int
    batch: int
    action: str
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
        old, new = (
            [line.rstrip("\r\n") for line in lines_with_ends(Encoding.of(data).decode(data))]
            for data in (self.before, self.after)
        )
        return "\n".join(difflib.unified_diff(old, new, self.path, self.path, lineterm="", n=2))


@dataclass
class WritePlan:
    changes: list[FileChange] = field(default_factory=list[FileChange])
    refusals: list[str] = field(default_factory=list[str])
    warnings: list[str] = field(default_factory=list[str])

    @property
    def diff(self) -> str:
        return "\n".join(change.diff for change in self.changes)


def location_of(root: Path, path: str) -> Path:
    return Path(posixpath.normpath(((root if root.is_dir() else root.parent) / path).as_posix()))


class Planner:
    def __init__(self, root: Path, memories: list[Memory]) -> None:
        self.plan = WritePlan()
        self._root = root
        self._memories = memories
        self._layout = layout_of(root)
        self._contents: dict[str, bytes] = {}
        self._markdown: dict[str, MarkdownEditor] = {}

    def add_wishes(self, wishes: list[Wish]) -> None:
        """One change for each decision and file, so that each can be undone alone."""
        groups: dict[tuple[int, str], list[Wish]] = defaultdict(list)
        for wish in wishes:
            groups[wish.batch, wish.memory.path].append(wish)
        for (_, path), group in sorted(groups.items()):
            try:
                before = self._content(path)
                self._add(FileChange(path, before, self._edited(before, group), [wish.seq for wish in group]))
            except WriteBackError as error:
                self.plan.refusals.append(f"{group[0].memory.place} cannot be written: {error}.")

    def add_restoring(self, intent: int, path: str, before: bytes, after: bytes) -> None:
        try:
            current = self._content(path)
            self._add(FileChange(path, current, _taken_back(current, before, after), [], intent))
        except WriteBackError as error:
            self.plan.refusals.append(f"{path} cannot be restored: {error}.")

    def _add(self, change: FileChange) -> None:
        self.plan.changes.append(change)
        self._contents[change.path] = change.after
        name = posixpath.basename(change.path)
        keeps_hashes = isinstance(self._layout, OpenClawLayout) and (self._root / "state/openclaw.sqlite").exists()
        warning = UNTRUSTED_WARNING.format(name=name)
        if (
            keeps_hashes
            and name.lower() in _WATCHED_BY_OPENCLAW
            and not change.restores
            and warning not in self.plan.warnings
        ):
            self.plan.warnings.append(warning)

    def _edited(self, before: bytes, wishes: list[Wish]) -> bytes:
        encoding = Encoding.of(before)
        text = encoding.decode(before)
        for wish in wishes:
            editor = self._editor(wish.memory, text)
            if wish.action == "revalidate":
                if not isinstance(editor, JsonEditor):
                    raise WriteBackError("its file keeps no date of validation")
                editor.revalidate(wish.memory, wish.text or "")
            elif wish.text is None:
                editor.retract(wish.memory)
            else:
                editor.correct(wish.memory, wish.text)
            text = editor.text
        return encoding.encode(text)

    def _editor(self, memory: Memory, text: str) -> MarkdownEditor | JsonEditor | FrontMatterEditor:
        if memory.form == "record":
            is_page = memory.path.endswith(".md")
            return FrontMatterEditor(text) if is_page else JsonEditor(text, is_lines=memory.path.endswith(".jsonl"))
        # One editor keeps track of the lines through all of a file's edits, unless something else has changed it.
        if memory.path not in self._markdown or self._markdown[memory.path].text != text:
            self._markdown[memory.path] = MarkdownEditor(text, self._last_cited_line(memory.path))
        return self._markdown[memory.path]

    def _last_cited_line(self, path: str) -> int:
        refs = (ref for memory in self._memories for ref in memory.refs if ref.kind == "lines")
        return max(
            (ref.last_line for ref in refs if posixpath.basename(ref.target) == posixpath.basename(path)), default=0
        )

    def _content(self, path: str) -> bytes:
        if path not in self._contents:
            location = location_of(self._root, path)
            try:
                self._check_writable(location)
                self._contents[path] = location.read_bytes()
            except OSError as error:
                raise WriteBackError(f"its file cannot be read ({error.strerror})") from error
        return self._contents[path]

    def _check_writable(self, location: Path) -> None:
        """The agent can plant a link or an import, so neither may lead a write anywhere."""
        folders = [self._root, *(self._layout.workspaces if isinstance(self._layout, OpenClawLayout) else ())]
        is_claudes = location.name.lower() in CLAUDE_FILES or ".claude" in location.parts
        if location.resolve() != location or not (is_claudes or any(map(location.is_relative_to, folders))):
            raise WriteBackError("its file lies outside the workspace, behind a link or an import")
        status = location.stat()
        if status.st_nlink > 1:
            raise WriteBackError("its file has a second hard link, which replacing it would break")
        if not status.st_mode & 0o222:
            raise WriteBackError("its file is read-only")


def _taken_back(current: bytes, before: bytes, after: bytes) -> bytes:
    """The file without one write, keeping whatever was changed elsewhere in it since."""
    if current == after:
        return before
    encoding = Encoding.of(current)
    now, old, new = (lines_with_ends(Encoding.of(data).decode(data)) for data in (current, before, after))
    moved = {start + at: to + at for start, to, size in _matcher(new, now).get_matching_blocks() for at in range(size)}
    moved |= {-1: -1}
    for tag, old_start, old_end, start, end in reversed(_matcher(old, new).get_opcodes()):
        if tag != "equal":
            places = [moved.get(at) for at in (range(start, end) or [start - 1])]
            if places[0] is None or places != list(range(places[0], places[0] + len(places))):
                raise WriteBackError("those lines have been changed again since")
            first = places[0] + (start == end)
            now[first : first + end - start] = old[old_start:old_end]
    return encoding.encode("".join(now))


def _matcher(one: list[str], other: list[str]) -> difflib.SequenceMatcher[str]:
    return difflib.SequenceMatcher(None, one, other, autojunk=False)
