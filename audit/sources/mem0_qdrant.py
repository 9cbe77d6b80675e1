"""The points of a local Qdrant collection. They are pickles, and no code that they name is ever run."""

import pickle
import sqlite3
from collections.abc import Iterator
from io import BytesIO

from .contract import Reading
from .mem0_items import text_of
from .records import Record, as_record

POINTS_SNIFFED = 20

_QDRANT_CLASSES = {("qdrant_client.http.models.models", name) for name in ("PointStruct", "SparseVector")}


class _Inert:
    """Stands in for Qdrant's classes."""

    __slots__ = ("fields",)

    def __setstate__(self, state: object) -> None:
        self.fields = as_record(as_record(state).get("__dict__"))


class _RefusedError(pickle.UnpicklingError):
    pass


class _PointUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str, /) -> type:
        if (module, name) not in _QDRANT_CLASSES:
            raise _RefusedError(f"it names {module}.{name}, which is not loaded")
        return _Inert


def holds_payloads(connection: sqlite3.Connection) -> bool:
    """Whether the collection is Mem0's, or empty. Nothing is unpickled to tell."""
    query = f"SELECT instr(point, x'{b'hash'.hex()}') FROM points LIMIT {POINTS_SNIFFED}"
    found = [row[0] for row in connection.execute(query)]
    return not found or any(found)


def payloads(connection: sqlite3.Connection, reading: Reading) -> Iterator[tuple[str, Record]]:
    """Older clients could leave several rows for a point, of which the last counts."""
    seen: set[str] = set()
    for number, blob in connection.execute("SELECT rowid, point FROM points ORDER BY rowid DESC"):
        try:
            fields = as_record(_PointUnpickler(BytesIO(blob)).load().fields)
        except Exception as error:  # damaged pickles raise errors of nearly every kind
            reading.skip(
                0, f"row {number} is no Qdrant point: {error if isinstance(error, _RefusedError) else 'it is damaged'}"
            )
            continue
        if (key := text_of(fields, "id")) not in seen:
            seen.add(key)
            yield key, as_record(fields.get("payload"))
