"""Which changes on disk are worth a check. One that is passed over wrongly waits for the timer."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path

from ..api.reading import Reading
from .listener import TICK_MILLISECONDS, Listener

NEVER_MEMORY = (".log", ".lock", ".pid", ".tmp", ".swp", ".swx", "~", "-shm")
OUTPUT_DESCRIPTORS = (1, 2)


class Files:
    def __init__(self, workspace: Reading, complain: Callable[[str], None]) -> None:
        self._root, self._states = workspace.root, workspace.state.location.parent.resolve()
        self._excluded, poll = workspace.settings.exclude, workspace.settings.watch.poll
        # A file that is replaced by renaming can only be followed through its folder.
        self._is_one_file = self._root.is_file()
        top = self._root.parent if self._is_one_file else self._root
        self._inside = Listener([top], complain, recursive=not self._is_one_file, poll=poll)
        # Not recursive: such a folder may be a whole code project, or the user's home.
        self._outside = Listener([], complain, recursive=False, poll=poll)
        self._held: set[Path] = set()
        """The files that held something at the last check, and their folders."""
        self._passed: set[Path] = set()
        self._suffixes: set[str] = set()

    def learn(self, workspace: Reading) -> None:
        """From the last check: which folders it read, and which it passed over."""
        sources = [(Path(os.path.normpath(workspace.base / source.path)), source) for source in workspace.sources()]
        read = {path for path, source in sources if source.records}
        self._held = read | {folder for path in read for folder in path.parents}
        self._suffixes = {path.suffix for path in read}
        passed = {path for path, source in sources if source.note and not source.problem}
        self._passed = set(filter(os.path.isdir, passed - self._held))
        self._excluded = workspace.settings.exclude
        # A folder that has vanished stays on the list, to be noticed when it is back.
        outside = {*workspace.folders_read()[1:], *self._outside.absent}
        self._outside.folders = sorted(outside - set(self._inside.folders))

    def changes(self) -> set[Path]:
        """Waits a moment for some."""
        heard = self._inside.hear() | self._outside.hear()
        if not self._inside.is_listening:
            time.sleep(TICK_MILLISECONDS / 1000)
        return set(filter(self._matters, heard))

    def is_missing(self, path: Path) -> bool:
        """Whether what held something is now gone or empty, as it is in the middle of a rewrite."""
        try:
            return path in self._held and path.stat().st_size == 0 and path.is_file()
        except OSError:
            return True

    def close(self) -> None:
        self._inside.close()
        self._outside.close()

    def _matters(self, path: Path) -> bool:
        if path.is_relative_to(self._states) or _is_our_log(path):
            return False
        if path in self._held or path in self._inside.folders or path in self._outside.folders:
            return True
        if path.name.endswith(NEVER_MEMORY):
            return False
        if self._is_one_file and path.parent == self._root.parent:
            return path.name.startswith(self._root.name)
        if not path.is_relative_to(self._root):
            return path.suffix.removesuffix("-wal") in self._suffixes
        name = path.relative_to(self._root).as_posix()
        is_excluded = any(fnmatch(name, p) or fnmatch(name, f"{p.rstrip('/')}/*") for p in self._excluded)
        return not is_excluded and self._passed.isdisjoint([path, *path.parents])


def _is_our_log(path: Path) -> bool:
    """Or each check's line in it would start the next check."""
    with suppress(OSError):
        return any(os.path.samestat(path.stat(), os.fstat(descriptor)) for descriptor in OUTPUT_DESCRIPTORS)
    return False
