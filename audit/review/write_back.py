"""Changes the agent's file: intent first, then an atomic replace, then the outcome. A crash anywhere is recovered."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from ..errors import WriteBackError
from ..store import trail
from ..store.record import Record
from ..store.state import StateFolder
from ..store.trail import Act
from .planning import FileChange, location_of


def write(change: FileChange, root: Path, state: StateFolder, record: Record, actor: str) -> None:
    with state.write_lock():
        _recover(root, record)
        location = location_of(root, change.path)
        facts = {"restores": change.restores} if change.restores else {"for": change.decisions}
        with record.transaction():
            [intent] = trail.append(record, [Act("write", "", actor, change.path, data=facts)])
            record.put("write_backs", [(intent, change.path, change.before, change.after, False)])
        try:
            _replace(location, change)
        except (OSError, WriteBackError) as error:
            cause = error.strerror if isinstance(error, OSError) else str(error)
            if not _finish(intent, location, record, str(cause)):
                raise WriteBackError(f"{change.path} was left as it is: {cause}.") from error
        else:
            if not _finish(intent, location, record, "it was changed again at once"):
                raise WriteBackError(f"{change.path} was written, and changed again at once by something else.")


def recover(root: Path, state: StateFolder, record: Record) -> None:
    """Settle the writes whose process died before it recorded their outcome."""
    if record.rows("SELECT 1 FROM write_backs WHERE NOT finished"):
        with state.write_lock():
            _recover(root, record)


def _recover(root: Path, record: Record) -> None:
    for intent, path in record.rows("SELECT seq, path FROM write_backs WHERE NOT finished"):
        _finish(intent, location_of(root, path), record, "it was interrupted")


def _replace(location: Path, change: FileChange) -> None:
    draft = _draft_of(location)
    draft.unlink(missing_ok=True)
    # Made anew and private: a link planted under this name must not be followed.
    with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(change.after)
        file.flush()
        os.fsync(file.fileno())
    status = location.stat()
    if hasattr(os, "chown") and (status.st_uid, status.st_gid) != (draft.stat().st_uid, draft.stat().st_gid):
        os.chown(draft, status.st_uid, status.st_gid)
    shutil.copystat(location, draft)
    os.utime(draft)
    if location.resolve() != location or location.read_bytes() != change.before:
        raise WriteBackError("it has changed since the diff was made; the agent, or somebody else, got there first")
    draft.replace(location)
    with suppress(OSError):  # Windows cannot sync a folder
        folder = os.open(location.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _finish(intent: int, location: Path, record: Record, cause_of_failure: str) -> bool:
    """Read the file back and record what is found. Returns whether the write stands."""
    [(path, before, after)] = record.rows("SELECT path, before, after FROM write_backs WHERE seq = ?", intent)
    stands = False
    with suppress(OSError):
        _draft_of(location).unlink(missing_ok=True)
        current = location.read_bytes()
        # The agent may have added to the file since.
        stands = current == after or (current.startswith(after) and not current.startswith(before))
    [entry] = trail.entries(record, after=intent - 1, limit=1)
    outcome = ("written", path) if stands else ("write-failed", f"{path}: {cause_of_failure}")
    with record.transaction():
        trail.append(
            record,
            [Act(outcome[0], "", entry.details.get("actor", ""), outcome[1], data=entry.facts | {"intent": intent})],
        )
        record.run("UPDATE write_backs SET finished = 1 WHERE seq = ?", intent)
    return stands


def _draft_of(location: Path) -> Path:
    return location.with_name(f".{location.name}.memaudit.tmp")
