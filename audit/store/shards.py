"""Tier 0 on disk: Parquet files that never change, so that a new message rewrites one of them and not all."""

import secrets
import time
import zlib
from collections import defaultdict
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from itertools import chain, compress, groupby
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ..language.term_index import Documents
from ..model import Turn
from ..progress import Progress, tracked
from .snapshot import UnusableIndexError

SHARD_COUNT = 32
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
ROWS_PER_GROUP = 4096
# A reader that opened the last snapshot may still be in the middle of a query.
RETIRED_SHARD_SECONDS = 120

TURN_COLUMNS = [field.name for field in fields(Turn)]
# These have few values, and one string serves all the turns that have it.
_REPEATING = ["session", "speaker", "speaker_kind", "kind", "path", "scope", "sender_id", "channel"]
_TYPES = {"ts": pa.timestamp("us"), "line": pa.int32()}
SCHEMA = pa.schema(
    [(name, _TYPES.get(name, pa.string())) for name in TURN_COLUMNS]
    + [("position", pa.int32()), ("term_keys", pa.list_(pa.uint32()))]
)


@dataclass(frozen=True)
class Transcript:
    """One file's turns, with their terms."""

    turns: list[Turn]
    terms: Documents


def update_shards(
    folder: Path, current: list[str], fresh: dict[str, list[Turn]], progress: Progress
) -> tuple[list[str], dict[str, Transcript]]:
    """Replace the turns of the files in `fresh`. Returns the names of the shards then current, and all they hold."""
    names = {int(name.partition("-")[0]): name for name in current}
    added: dict[int, dict[str, Transcript]] = defaultdict(dict)
    for transcript in _with_terms([turns for turns in fresh.values() if turns], progress):
        added[_shard_of(transcript.turns[0].path)][transcript.turns[0].path] = transcript
    transcripts: dict[str, Transcript] = {}
    # Arrow writes without the interpreter's lock.
    with ThreadPoolExecutor(2) as writers:
        writes: list[Future[None]] = []
        for shard in sorted({*names, *added} or {0}):
            earlier = _read(folder / names[shard]) if shard in names else {}
            held = {path: transcript for path, transcript in earlier.items() if path not in fresh} | added[shard]
            if added[shard] or len(held) < len(earlier) or not names:
                names[shard] = f"{shard:02}-{secrets.token_hex(6)}.parquet"
                writes.append(writers.submit(_write, folder / names[shard], list(held.values())))
            transcripts |= held
    for write in writes:
        write.result()
    return sorted(names.values()), transcripts


def turns_of(folder: Path, names: list[str], path: str) -> list[Turn]:
    held = (_read(folder / name) for name in names if name.startswith(f"{_shard_of(path):02}-"))
    return next((transcripts[path].turns for transcripts in held if path in transcripts), [])


def in_order(transcripts: dict[str, Transcript]) -> tuple[list[Turn], Documents, list[tuple[str, str]]]:
    """Every turn once, in conversation order; their terms; and the id and path of each further copy."""
    files = [transcripts[path] for path in sorted(transcripts)]
    turns = [turn for file in files for turn in file.turns]
    terms = Documents.joined([file.terms for file in files])
    if len({turn.id for turn in turns}) == len(turns):
        return turns, terms, []
    # A fork starts with a copy of its parent, so the file that ends first holds the original.
    ends: dict[str, float] = {turn.path: turn.ts.timestamp() for turn in turns if turn.ts}
    originals: dict[str, Turn] = {}
    for turn in turns:
        if turn.id not in originals or ends.get(turn.path, 0) < ends.get(originals[turn.id].path, 0):
            originals[turn.id] = turn
    repeats = [(turn.id, turn.path) for turn in turns if originals[turn.id].path != turn.path]
    is_original = np.array([originals[turn.id] is turn for turn in turns], bool)
    terms = Documents(terms.keys[np.repeat(is_original, terms.lengths)], terms.lengths[is_original])
    return list(compress(turns, is_original)), terms, repeats


def retire_shards(folder: Path, earlier: list[str], current: list[str]) -> None:
    for shard in folder.glob("*.parquet"):
        with suppress(OSError):  # Windows refuses while a reader has it open; the next scan tries again
            if shard.name in earlier and shard.name not in current:
                shard.touch()
            elif shard.name not in current and time.time() - shard.stat().st_mtime > RETIRED_SHARD_SECONDS:
                shard.unlink()


def _with_terms(files: list[list[Turn]], progress: Progress) -> list[Transcript]:
    turns = chain.from_iterable(tracked(files, "Indexing quotes", progress))
    terms = Documents.of("" if turn.mode else turn.text for turn in turns)
    return list(map(Transcript, files, terms.cut(map(len, files))))


def _shard_of(path: str) -> int:
    return zlib.crc32(path.encode()) % SHARD_COUNT


def _write(location: Path, transcripts: list[Transcript]) -> None:
    turns = [turn for transcript in transcripts for turn in transcript.turns]
    terms = Documents.joined([transcript.terms for transcript in transcripts])
    columns: dict[str, object] = {name: list(map(attrgetter(name), turns)) for name in TURN_COLUMNS}
    columns["position"] = [at for transcript in transcripts for at in range(len(transcript.turns))]
    columns["term_keys"] = pa.ListArray.from_arrays(np.append(0, np.cumsum(terms.lengths)), terms.keys)
    table = pa.table(columns, schema=SCHEMA)
    options: dict[str, Any] = {"use_dictionary": _REPEATING, "compression": "lz4", "write_page_checksum": True}
    pq.write_table(table, location, ROWS_PER_GROUP, **options)


def _read(location: Path) -> dict[str, Transcript]:
    try:
        with pq.ParquetFile(location, read_dictionary=_REPEATING, page_checksum_verification=True) as file:
            table = file.read().select(SCHEMA.names)
    except (pa.ArrowException, OSError, KeyError) as error:
        raise UnusableIndexError(f"{location.name}: {error}") from error
    turns = list(map(Turn, *(_values(table[name]) for name in TURN_COLUMNS)))
    term_keys = table["term_keys"].combine_chunks()
    terms = Documents(term_keys.values.to_numpy(), np.diff(term_keys.offsets.to_numpy()))
    files = [list(in_file) for _, in_file in groupby(turns, attrgetter("path"))]
    return {file[0].path: Transcript(file, own) for file, own in zip(files, terms.cut(map(len, files)), strict=True)}


def _values(column: pa.ChunkedArray) -> list[Any]:
    if pa.types.is_timestamp(column.type):
        since = (column.to_numpy() - np.datetime64(0, "us")).tolist()
        return [None if elapsed is None else EPOCH + elapsed for elapsed in since]
    return column.to_numpy().tolist()  # several times faster than to_pylist
