"""Tier 0 on disk: Parquet files that never change, so that a new message rewrites one of them and not all."""

import secrets
import time
import zlib
from collections import defaultdict
from contextlib import suppress
from dataclasses import fields
from datetime import UTC
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ..language.words import all_terms
from ..model import Turn

SHARD_COUNT = 32
ROWS_PER_GROUP = 4096
# A reader that opened the last snapshot may still be in the middle of a query.
RETIRED_SHARD_SECONDS = 120

TURN_COLUMNS = [field.name for field in fields(Turn)]
_TYPES = {"ts": pa.timestamp("us"), "line": pa.int32()}
SCHEMA = pa.schema(
    [(name, _TYPES.get(name, pa.string())) for name in TURN_COLUMNS]
    + [("position", pa.int32()), ("terms", pa.list_(pa.string()))]
)


def update_shards(folder: Path, current: list[str], fresh: dict[str, list[Turn]]) -> list[str]:
    """Replace the turns of the files in `fresh`, and return the names of the shards that are then current."""
    names = {int(name.partition("-")[0]): name for name in current}
    paths_by_shard: dict[int, list[str]] = defaultdict(list) if names else defaultdict(list, {0: []})
    for path in fresh:
        paths_by_shard[zlib.crc32(path.encode()) % SHARD_COUNT].append(path)
    for shard, paths in paths_by_shard.items():
        parts = [_table(fresh[path]) for path in paths if fresh[path]]
        if shard in names:
            earlier = pq.read_table(folder / names[shard], schema=SCHEMA)
            parts.append(earlier.filter(~pc.field("path").isin(paths)))
        if parts or not names:
            names[shard] = f"{shard:02}-{secrets.token_hex(6)}.parquet"
            table = pa.concat_tables(parts or [SCHEMA.empty_table()])
            pq.write_table(table, folder / names[shard], row_group_size=ROWS_PER_GROUP, compression="lz4")
    return sorted(names.values())


def load_turns(folder: Path, names: list[str]) -> tuple[list[Turn], pa.Array, list[tuple[str, str]]]:
    """Every turn once, in conversation order; their terms; and the id and path of each further copy."""
    table = pa.concat_tables(pq.read_table(folder / name, schema=SCHEMA) for name in names)
    table = table.sort_by([("path", "ascending"), ("position", "ascending")])
    turns = [Turn(*row) for row in zip(*(_values(table[name]) for name in TURN_COLUMNS), strict=True)]
    # A fork starts with a copy of its parent, so the file that ends first holds the original.
    ends: dict[str, float] = {turn.path: turn.ts.timestamp() for turn in turns if turn.ts}
    originals: dict[str, Turn] = {}
    for turn in turns:
        if turn.id not in originals or ends.get(turn.path, 0) < ends.get(originals[turn.id].path, 0):
            originals[turn.id] = turn
    repeats = [(turn.id, turn.path) for turn in turns if originals[turn.id].path != turn.path]
    is_original = [originals[turn.id] is turn for turn in turns]
    terms = table["terms"].filter(pa.array(is_original, pa.bool_())).combine_chunks()
    return [turn for turn, keep in zip(turns, is_original, strict=True) if keep], terms, repeats


def retire_shards(folder: Path, earlier: list[str], current: list[str]) -> None:
    for shard in folder.glob("*.parquet"):
        with suppress(OSError):  # Windows refuses while a reader has it open; the next scan tries again
            if shard.name in earlier and shard.name not in current:
                shard.touch()
            elif shard.name not in current and time.time() - shard.stat().st_mtime > RETIRED_SHARD_SECONDS:
                shard.unlink()


def _table(turns: list[Turn]) -> pa.Table:
    columns: dict[str, object] = {name: [getattr(turn, name) for turn in turns] for name in TURN_COLUMNS}
    columns["position"] = range(len(turns))
    columns["terms"] = [[] if turn.mode else list(set(all_terms(turn.text))) for turn in turns]
    return pa.table(columns, schema=SCHEMA)


def _values(column: pa.ChunkedArray) -> list[Any]:
    values = column.to_numpy().tolist()  # several times faster than to_pylist
    return [ts and ts.replace(tzinfo=UTC) for ts in values] if pa.types.is_timestamp(column.type) else values
