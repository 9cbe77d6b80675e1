"""Removes personal data from the record, the index and every cache."""

import json
import shutil
from dataclasses import dataclass, replace

import msgspec

from ..errors import MemauditError
from ..lookup.rows import listed
from ..sources.decoding import decode
from ..store import trail
from ..store.database import literal
from ..store.ledger import Ledger
from ..store.record import Record
from ..store.snapshot import Snapshot
from ..store.state import StateFolder
from .redaction import ERASED, Erasure, Mark, Redactor

MIN_TEXT_CHARS = 3


@dataclass(frozen=True)
class ErasurePlan:
    """What an erasure would reach."""

    memories: int
    quotes: int
    trail_entries: int
    files: list[str]
    """The agent's own files that hold it. memaudit does not change them."""
    erasure: Erasure

    @property
    def is_empty(self) -> bool:
        return not (self.memories or self.quotes or self.trail_entries)


def plan_erasure(snapshot: Snapshot, record: Record, memory_ids: list[str], speaker: str, text: str) -> ErasurePlan:
    if text and len(text.strip()) < MIN_TEXT_CHARS and text.isascii():
        raise MemauditError(
            f"Give at least {MIN_TEXT_CHARS} characters to erase: a shorter text is in nearly everything."
        )
    names = _names(snapshot, speaker) if speaker else []
    theirs = f"SELECT id FROM quotes WHERE speaker IN {listed(names)}"
    memory_ids = memory_ids + _column(
        snapshot, f"SELECT memory_id FROM traces WHERE rank = 1 AND quote_id IN ({theirs})"
    )
    chosen = listed(memory_ids)
    texts = _column(snapshot, f"SELECT text FROM memory_versions WHERE memory_id IN {chosen} AND text NOT NULL")
    texts += [
        row for entry in trail.entries(record) if entry.target_id in memory_ids and (row := entry.details.get("after"))
    ]
    texts = sorted({*texts, text} - {"", ERASED})
    # A quote goes with its memory, unless another memory rests on it too.
    cited = f"SELECT target_id FROM links WHERE target_tier = 0 GROUP BY ALL HAVING bool_and(memory_id IN {chosen})"
    erasure = Erasure(
        [*map(Mark.of, texts), *(Mark.of(name, is_name=True) for name in names)], _column(snapshot, cited)
    )
    holds = (
        " OR ".join(f"contains(lower(regexp_replace(text, '\\s', ' ', 'g')), lower({literal(one)}))" for one in texts)
        or "false"
    )
    turns = snapshot.query(f"SELECT path, gone FROM turns WHERE {holds} OR id IN ({theirs}) OR id IN ({cited})").rows
    redactor = Redactor([erasure])
    rows = snapshot.query("SELECT path, state IN ('gone', 'retracted'), text FROM memories").rows
    memories = [(path, is_gone) for path, is_gone, words in rows if redactor.text(words) != words]
    files = sorted({path for path, is_gone in (*memories, *turns) if not is_gone})
    versions = sum(
        redactor.text(old) != old for old in _column(snapshot, "SELECT text FROM memory_versions WHERE text NOT NULL")
    )
    return ErasurePlan(len(memories) or versions, len(turns), len(_entries_holding(record, redactor)), files, erasure)


def erase(erasure: Erasure, state: StateFolder, record: Record, actor: str, why: str | None) -> int:
    """Call under the scan lock. Returns the trail's entry."""
    # Deleted text lingers inside DuckDB and Parquet files, so they go whole. First, since they can be rebuilt.
    shutil.rmtree(state.shards)
    for file in state.location.iterdir():
        if not file.name.startswith(state.record.name) and file.suffix not in (".lock", ".toml"):
            file.unlink()
    state.create()
    redactor = Redactor([erasure])
    with record.transaction():
        _redact_ledger(record, redactor)
        for key, version, text in record.rows(
            "SELECT memory_id, version, text FROM memory_versions WHERE text NOT NULL"
        ):
            if (redacted := redactor.text(text)) != text:
                record.run(
                    "UPDATE memory_versions SET text = ? WHERE memory_id = ? AND version = ?", redacted, key, version
                )
        for seq, *contents in record.rows("SELECT seq, before, after FROM write_backs"):
            if any(redactor.text(text) != text for text in map(_unwrapped, contents)):
                record.run("DELETE FROM write_backs WHERE seq = ?", seq)
        erased = _entries_holding(record, redactor)
        for seq in erased:
            record.run("DELETE FROM trail_details WHERE seq = ?", seq)
        record.set_meta(
            "owners", json.dumps([o for o in json.loads(record.meta("owners") or "[]") if redactor.text(o) == o])
        )
        record.put("erasures", [(None, msgspec.json.encode(erasure))])
        [seq] = trail.append(
            record, [trail.Act("erase", "", actor, why and redactor.text(why), data={"erased": erased})]
        )
    record.run("VACUUM")
    return seq


def _redact_ledger(record: Record, redactor: Redactor) -> None:
    earlier = Ledger.load(record)
    memories = {
        key: replace(known, memory=redactor.memory(known.memory), origin=redactor.item(known.origin))
        for key, known in earlier.memories.items()
    }
    turns = {key: redactor.turn(turn) for key, turn in earlier.turns.items()}
    Ledger(memories, turns, earlier.coverage, earlier.findings).save(record, earlier)
    touched = {key for key in memories if memories[key] != earlier.memories[key]}
    touched |= {key for key in turns if turns[key] != earlier.turns[key]}
    for key, known in earlier.findings.items():
        finding = known.finding
        # A finding quotes in part, which no mark would match. If it still holds, the next scan raises it anew.
        words = f"{finding.message} {finding.opinion} {finding.cause}"
        if touched & {*finding.memory_ids, *finding.related_ids, *finding.quote_ids} or redactor.text(words) != words:
            record.run("DELETE FROM findings WHERE id = ?", key)


def _entries_holding(record: Record, redactor: Redactor) -> list[int]:
    texts = {entry.seq: "\n".join(map(str, entry.details.values())) for entry in trail.entries(record)}
    return [seq for seq, text in texts.items() if redactor.text(text) != text]


def _unwrapped(content: bytes) -> str:
    return " ".join(decode(content).split())


def _names(snapshot: Snapshot, speaker: str) -> list[str]:
    """Every name and id that the speaker goes by."""
    found = snapshot.query(
        f"SELECT DISTINCT speaker, sender_id FROM quotes WHERE lower({literal(speaker)}) IN (lower(speaker), lower(sender_id))"
    )
    return sorted({name for row in found.rows for name in row if name})


def _column(snapshot: Snapshot, sql: str) -> list[str]:
    return [row[0] for row in snapshot.query(sql).rows]
