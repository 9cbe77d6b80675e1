"""Backs the record up, restores it, and hands it to a workspace that has moved."""

import os
import shlex
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from ..errors import StateError
from ..settings import FILE_NAME
from ..store import trail
from ..store.decisions import Decisions
from ..store.record import FORMAT_VERSION, open_record, stamp
from ..store.state import StateFolder
from .proof import verify

IDS_SAMPLED = 200


def back_up(state: StateFolder, destination: Path) -> None:
    """Consistent even while another process decides."""
    try:
        os.close(os.open(destination, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    except OSError as error:
        raise StateError(f"The backup {destination} cannot be made ({error.strerror}).") from error
    try:
        with open_record(state.record) as record, closing(sqlite3.connect(destination)) as copy:
            record.connection.backup(copy)
    except BaseException:
        destination.unlink()
        raise


def restore(state: StateFolder, backup: Path) -> Path | None:
    """Call under the scan lock. Returns where the record that was there has been put."""
    draft = state.location / "restoring.sqlite"
    try:
        with closing(sqlite3.connect(f"{backup.resolve().as_uri()}?mode=ro", uri=True)) as source:
            if not 1 <= source.execute("PRAGMA user_version").fetchone()[0] <= FORMAT_VERSION:
                raise StateError(f"{backup} is no record that this memaudit can read.")
            draft.unlink(missing_ok=True)
            with closing(sqlite3.connect(draft)) as copy:
                source.backup(copy)
        with open_record(draft) as record:
            if problem := verify(record.meta("workspace_id"), trail.entries(record), []).problem:
                raise StateError(f"{backup} was not restored, because its trail is broken. {problem}")
        aside = state.location / f"replaced-{stamp().replace(':', '')}.sqlite" if state.record.exists() else None
        if aside:
            state.record.rename(aside)
        state.index.unlink(missing_ok=True)
        draft.rename(state.record)
    except sqlite3.Error as error:
        raise StateError(f"{backup} cannot be restored ({error}).") from error
    finally:
        draft.unlink(missing_ok=True)
    return aside


def attach(state: StateFolder, earlier: StateFolder, *, keep_earlier: bool) -> None:
    """Call under the scan lock."""
    if earlier == state or not earlier.record.exists():
        raise StateError("There is no other record for that path. Give the path that the workspace had before.")
    if state.record.exists():
        with open_record(state.record) as record:
            if Decisions.load(record).in_force:
                raise StateError("This workspace already has decisions of its own, and two trails cannot be merged.")
    if aside := restore(state, earlier.record):
        aside.unlink()
    if (settings := earlier.location / FILE_NAME).exists():
        shutil.copy(settings, state.location)
    if not keep_earlier:
        shutil.rmtree(earlier.location)


def moved_notice(state: StateFolder, memory_ids: list[str]) -> list[str]:
    """For a first scan: whether a workspace that has vanished held these same memories."""
    sample = memory_ids[:IDS_SAMPLED]
    for location in sorted(state.location.parent.glob("*/record.sqlite")) if sample else ():
        with suppress(StateError), open_record(location) as record:
            shared = record.rows(f"SELECT count(*) FROM memories WHERE id IN ({', '.join('?' * len(sample))})", *sample)
            if shared[0][0] * 2 > len(sample) and not Path(root := record.meta("root")).exists():
                return [
                    f"This looks like {root}, moved. To keep its verdicts and trail: memaudit attach {shlex.quote(root)}"
                ]
    return []
