"""A read-only look at the published index, with the record's latest laid over it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import duckdb

from ... import queries
from ..errors import QueryError
from .database import Rows, add_recent, connect, literal
from .record import open_record
from .state import StateFolder

Parameters = Sequence[object] | Mapping[str, object]

# Raised when the index changes shape, so that an older one is rebuilt.
INDEX_VERSION = 1


class UnusableIndexError(Exception):
    """The index is missing, damaged, or from another version. A scan rebuilds it."""


@dataclass(frozen=True)
class Table:
    """The result of a query. Times are naive, in UTC."""

    columns: list[str]
    rows: list[tuple[Any, ...]]

    def dicts(self) -> Rows:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]


class Snapshot:
    """Safe to share between threads. Once it is open, no query can reach a file or change a setting."""

    def __init__(self, state: StateFolder, folder: str = "") -> None:
        """Paths are shown relative to `folder`, which is relative to the workspace's root."""
        self._connection = connect()
        self._typed: list[duckdb.DuckDBPyConnection] = []
        try:
            # A plain connect could be handed this process's earlier instance of the file.
            self._connection.execute(f"ATTACH {literal(state.index)} AS stored (READ_ONLY)")
            facts = self._connection.execute("SELECT token, inputs, shards, notices FROM stored.snapshot").fetchall()
            self.token: str = facts[0][0]
            self.inputs: str = facts[0][1]
            self.shards: list[str] = facts[0][2]
            self.notices: list[str] = facts[0][3]
            if not self.token.startswith(f"{INDEX_VERSION}:"):
                raise UnusableIndexError("it is from another version")
            if not all((state.shards / name).is_file() for name in self.shards):
                raise UnusableIndexError("a file of quotes is missing")
            self._lay_over(state, folder)
        except (duckdb.Error, IndexError) as error:
            self.close()
            raise UnusableIndexError(str(error)) from error
        shards = ", ".join(literal(state.shards / name) for name in self.shards)
        self._connection.execute(
            f"SET allowed_paths = [{shards}]; SET temp_directory = ''; SET enable_external_access = false;"
            "SET python_enable_replacements = false; SET lock_configuration = true"
        )

    def close(self) -> None:
        self._connection.close()

    def query(self, sql: str, parameters: Parameters = ()) -> Table:
        with self._connection.cursor() as cursor:
            return _run(cursor, sql, parameters)

    def interrupt(self) -> None:
        for cursor in list(self._typed):
            cursor.interrupt()

    def select(self, sql: str, parameters: Parameters = ()) -> Table:
        """Run a query that somebody typed."""
        self._typed.append(cursor := self._connection.cursor())
        try:
            kinds = [statement.type for statement in cursor.extract_statements(sql)]
            if kinds != [duckdb.StatementType.SELECT]:
                raise QueryError("Only one SELECT statement can be run: the index is read-only.")
            return _run(cursor, sql, parameters)
        except duckdb.InterruptException as error:
            raise QueryError("The query was cancelled.") from error
        except duckdb.PermissionException as error:
            raise QueryError("A query cannot read or write files.") from error
        except duckdb.IOException as error:
            raise UnusableIndexError(str(error)) from error
        except duckdb.Error as error:
            raise QueryError(str(error)) from error
        finally:
            self._typed.remove(cursor)
            cursor.close()

    def _lay_over(self, state: StateFolder, folder: str) -> None:
        stored = ["tier0_turns", *re.findall(r"CREATE TABLE (\w+)", queries.load("schema/index"))]
        self._connection.execute(
            "".join(f"CREATE VIEW {table} AS FROM stored.{table};" for table in stored)
            + f"CREATE MACRO shown_path(path) AS {_relative_to(folder)};"
            + queries.load("schema/recent")
            + queries.load("schema/views")
            + "INSERT INTO trail FROM stored.trail"
        )
        copied = self._connection.execute("SELECT coalesce(max(seq), 0) FROM trail").fetchall()[0][0]
        with open_record(state.record) as record:
            add_recent(self._connection, record, copied)


def _run(cursor: duckdb.DuckDBPyConnection, sql: str, parameters: Parameters) -> Table:
    cursor.execute(sql, parameters or None)
    return Table([column[0] for column in cursor.description], cursor.fetchall())


def _relative_to(folder: str) -> str:
    """An SQL expression of `path`."""
    parts = folder.split("/") if folder else []
    branches = ""
    for depth in range(len(parts), 0, -1):
        prefix, way_up = "/".join(parts[:depth]) + "/", "../" * (len(parts) - depth)
        branches += f"WHEN starts_with(path, {literal(prefix)}) THEN {literal(way_up)} || path[{len(prefix) + 1}:] "
    return f"CASE {branches} ELSE {literal('../' * len(parts))} || path END" if parts else "path"
