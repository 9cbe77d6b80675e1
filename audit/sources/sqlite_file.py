"""Reads another program's SQLite database without changing or adding a byte in its folder."""

import os
import sqlite3
from collections.abc import Generator, Iterable
from contextlib import closing, contextmanager
from pathlib import Path

from .decoding import UnreadableError


@contextmanager
def open_tables(location: Path, tables: Iterable[str]) -> Generator[sqlite3.Connection]:
    """Only the named tables can be read: such a file may hold credentials too."""
    allowed = {*tables, "sqlite_master"}

    def authorise(action: int, table: str | None, *_: str | None) -> int:
        return sqlite3.SQLITE_DENY if action == sqlite3.SQLITE_READ and table not in allowed else sqlite3.SQLITE_OK

    try:
        with closing(_connect(location.resolve())) as connection:
            connection.row_factory = sqlite3.Row
            connection.text_factory = lambda data: data.decode("utf-8", "replace")  # else one bad row ends the query
            connection.set_authorizer(authorise)
            yield connection
    except sqlite3.Error as error:
        raise UnreadableError(f"the database cannot be read ({error})") from error


def table_names(connection: sqlite3.Connection) -> set[str]:
    return {row[0] for row in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}


def _connect(location: Path) -> sqlite3.Connection:
    """A plain read-only open of a WAL database creates, or writes to, the files beside it."""
    log, shared_memory = (location.with_name(location.name + suffix) for suffix in ("-wal", "-shm"))
    uri = f"{location.as_uri()}?mode=ro"
    if not (log.exists() and log.stat().st_size):
        return sqlite3.connect(f"{uri}&immutable=1", uri=True)
    if shared_memory.exists():
        return sqlite3.connect(f"{uri}&readonly_shm=1", uri=True)
    # A copy that came with its log alone. In exclusive mode the log's index is built in memory.
    connection = sqlite3.connect(f"{uri}&vfs={'win32-none' if os.name == 'nt' else 'unix-none'}", uri=True)
    connection.execute("PRAGMA locking_mode = EXCLUSIVE")
    return connection
