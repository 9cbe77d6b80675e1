"""OpenClaw's SQLite stores: transcripts, their archives, and the runtime's own notes on provenance."""

import sqlite3
from collections.abc import Iterator
from itertools import groupby

from ...model import Attestation
from ..contract import Reader, Reading, SourceFile
from ..decoding import ZSTD_MAGIC, UnreadableError, decode, unpack_zstd
from ..records import Record, each_record, first_text, handle_json
from ..sqlite_file import SIGNATURE, open_tables, table_names
from .events import Session
from .speakers import Audience

ARCHIVE_TABLES = ("session_transcript_archives", "session_transcript_cold_archives")
TABLES = (
    *ARCHIVE_TABLES,
    "memory_entry_origins",
    "memory_index_chunk_provenance",
    "memory_index_chunks",
    "plugin_state_entries",
    "session_windows",
    "transcript_events",
)


class _Database:
    """Tables and columns came with different schema versions, so each is probed for."""

    def __init__(self, connection: sqlite3.Connection, file: SourceFile, reading: Reading) -> None:
        self._connection = connection
        self._tables = table_names(connection)
        self._owners = file.hints.get("owners", [])
        self._reading = reading
        self._windows = {row["session_id"]: row for row in self._rows("session_windows")}

    def read_transcripts(self) -> None:
        events = self._rows("transcript_events", "ORDER BY session_id, seq")
        for session_id, rows in groupby(events, lambda row: row["session_id"]):
            session = self._session({"session_id": session_id})
            for row in rows:
                line = row["seq"] + 1
                if event := self._unpack(row.get("event_json") or row.get("event_zstd"), session_id, line):
                    handle_json(event, line, self._reading, session.add)
        for table in ARCHIVE_TABLES:
            for row in self._rows(table):
                # A cold archive with no blob is a file in sessions/cold, and is read there.
                if row.get("archive_blob") and (lines := self._unpack(row["archive_blob"], row["session_id"], 0)):
                    each_record(lines, self._reading, self._session(row).add)

    def read_attestations(self) -> None:
        found = self._reading.attestations
        for row in self._rows("memory_entry_origins"):
            found.append(Attestation(row["origin_class"], row["entry_key"], session=first_text(row, "session_id")))
        if "memory_index_chunk_provenance" in self._tables:
            chunks = self._connection.execute(
                "SELECT origin_class, path, text FROM memory_index_chunks"
                " JOIN memory_index_chunk_provenance ON chunk_id = id WHERE source = 'memory'"
            )
            found += (Attestation(origin_class, path=path, text=text) for origin_class, path, text in chunks)

        def add_file(note: Record, _line: int) -> None:
            session = first_text(note, "sessionId")
            found.append(Attestation(note["originClass"], path=note["relativePath"], session=session))

        for row in self._rows("plugin_state_entries", "WHERE plugin_id = 'core:memory-artifact-provenance'"):
            handle_json(row["value_json"], 0, self._reading, add_file)

    def _rows(self, table: str, clause: str = "") -> Iterator[Record]:
        return map(dict, self._connection.execute(f"SELECT * FROM {table} {clause}") if table in self._tables else [])

    def _session(self, row: Record) -> Session:
        window = {**row, **self._windows.get(row["session_id"], {})}
        key = "hook:" if window.get("hook_external_content_source") else first_text(window, "session_key")
        is_group = window.get("chat_type") in ("group", "channel")
        audience = Audience(self._owners, key, first_text(window, "channel"), is_group)
        return Session(self._reading, row["session_id"], audience)

    def _unpack(self, stored: str | bytes | None, session_id: str, line: int) -> str:
        try:
            if isinstance(stored, bytes):
                stored = decode(unpack_zstd(stored) if stored.startswith(ZSTD_MAGIC) else stored)
            if not stored:
                raise UnreadableError("is empty or cut short")
        except UnreadableError as error:
            self._reading.skip(line, f"a row of session {session_id} {error}")
            return ""
        return stored


def _claims(file: SourceFile) -> bool:
    if not file.head.startswith(SIGNATURE):
        return False
    with open_tables(file.location, ()) as connection:
        return bool(table_names(connection) & {"transcript_events", "plugin_state_entries"})


def _read(file: SourceFile, reading: Reading) -> None:
    with open_tables(file.location, TABLES) as connection:
        database = _Database(connection, file, reading)
        database.read_transcripts()
        database.read_attestations()


READER = Reader("openclaw-sqlite", _claims, _read)
