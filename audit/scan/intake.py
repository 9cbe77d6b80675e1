"""Accounts for every file, and reads those that changed."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fnmatch import fnmatch

from ..model import Memory, Turn, make_id
from ..parallel import spread
from ..progress import Progress, tracked
from ..sources.contract import Reading, Revision, SourceFile
from ..sources.decoding import UnreadableError, decode, read_bytes, split_lines
from ..sources.layout import Passed
from ..sources.live import LiveStore
from ..sources.registry import Readers
from ..store.sources import NOT_READ, Extras, Source
from .recall import fill_in

BYTES_WORTH_SPREADING = 4_000_000


@dataclass
class Intake:
    sources: dict[str, Source] = field(default_factory=dict[str, Source])
    memories: dict[str, list[Memory]] = field(default_factory=dict[str, list[Memory]])
    """By path, for the files that were read now. `turns` also has an empty list for each that has vanished."""
    turns: dict[str, list[Turn]] = field(default_factory=dict[str, list[Turn]])
    revisions: dict[str, list[Revision]] = field(default_factory=dict[str, list[Revision]])
    files_read: int = 0


def fingerprints(entries: Iterable[SourceFile | Passed], salt: object) -> dict[str, str]:
    """`salt` is whatever else changes how files are read."""
    return {entry.path: make_id("f", salt, entry, _stats(entry), size=12) for entry in entries}


def without_excluded(entries: Iterable[SourceFile | Passed], patterns: Iterable[str]) -> list[SourceFile | Passed]:
    patterns = [variant for pattern in patterns for variant in (pattern, f"{pattern.rstrip('/')}/*")]
    return [
        Passed(entry.path, "excluded in the settings") if any(fnmatch(entry.path, p) for p in patterns) else entry
        for entry in entries
    ]


def take_in(
    entries: list[SourceFile | Passed],
    prints: dict[str, str],
    earlier: dict[str, Source],
    readers: Readers,
    progress: Progress,
) -> Intake:
    intake = Intake()
    changed: list[SourceFile] = []
    for entry in entries:
        if entry.path in earlier and earlier[entry.path].fingerprint == prints[entry.path]:
            intake.sources[entry.path] = earlier[entry.path]
        elif isinstance(entry, SourceFile):
            changed.append(entry)
        elif entry.is_problem:
            intake.sources[entry.path] = Source(
                entry.path, skipped=1, problem=entry.reason, fingerprint=prints[entry.path]
            )
        elif entry.path not in intake.sources:
            intake.sources[entry.path] = Source(entry.path, note=entry.reason, fingerprint=prints[entry.path])
    readings = _read_all(changed, readers, progress)
    for file in changed:
        name, reading = readings[file.path]
        if reading.is_partial:
            fill_in(reading, file.recall())
        records = len(reading.turns) + len(reading.memories) + len(reading.attestations)
        note = None if name or reading.problem else "neither memory nor a transcript"
        extras = Extras(file.role, reading.edges, reading.attestations, _line_sizes(file), reading.is_rolling)
        source = Source(
            file.path, name or NOT_READ, records, reading.skipped, reading.problem, note, prints[file.path], extras
        )
        intake.sources[file.path] = source
        intake.turns[file.path], intake.memories[file.path] = reading.turns, reading.memories
        intake.revisions[file.path] = reading.revisions
    intake.files_read = len(changed)
    for path, source in earlier.items():
        if source.records and path not in intake.turns and intake.sources.get(path) is not source:
            intake.turns[path] = []
    return intake


def _read_all(files: list[SourceFile], readers: Readers, progress: Progress) -> dict[str, tuple[str, Reading]]:
    def read(some: Sequence[SourceFile], progress: Progress) -> list[tuple[str, tuple[str, Reading]]]:
        return [(file.path, readers.read(file)) for file in tracked(some, "Reading files", progress)]

    # A database's library may not survive a fork.
    logs = [file for file in files if ".jsonl" in file.location.suffixes and not isinstance(file, LiveStore)]
    is_much = sum(size for file in logs for size, *_ in _stats(file)) > BYTES_WORTH_SPREADING
    readings = dict(spread(read, logs, progress, is_worth_it=is_much))
    return readings | dict(read([file for file in files if file.path not in readings], progress))


def _line_sizes(file: SourceFile) -> list[tuple[int, int]]:
    with suppress(OSError, UnreadableError):  # its reader has reported that
        lines = split_lines(decode(read_bytes(file.location))) if file.role.load_limit else []
        return [(len(line) + 1, len(line.encode()) + 1) for line in lines]
    return []


def _stats(entry: SourceFile | Passed) -> list[tuple[int, ...]]:
    """With the change time, which cannot be set back; and with the log, where a database's newest rows are."""
    stats: list[tuple[int, ...]] = []
    files = [entry, *entry.parts] if isinstance(entry, SourceFile) else []
    locations = (file.location for file in files if not isinstance(file, LiveStore))
    for location in (f"{main}{suffix}" for main in locations for suffix in ("", "-wal", ".wal")):
        with suppress(OSError):
            stat = os.stat(location)  # noqa: PTH116 (a Path for each of thousands of files is slow)
            stats.append((stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns))
    return stats
