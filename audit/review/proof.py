"""Verifies the trail, in the record or in an export of it."""

import json
import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

import msgspec

from ..errors import MemauditError
from ..store.trail import Entry, digest, genesis

EXPORT_FORMAT = "memaudit-trail-1"


@dataclass(frozen=True)
class Checkpoint:
    """The trail's size and last hash. Kept where the agent cannot reach, it shows a cut tail or a rollback."""

    size: int
    hash: str

    def __str__(self) -> str:
        return f"{self.size}:{self.hash}"

    @classmethod
    def parse(cls, written: str) -> "Checkpoint":
        if found := re.search(r"(?<!\w)(\d+)[:\s]+([0-9a-f]{64})\b", written):
            return cls(int(found[1]), found[2])
        raise MemauditError(
            f"{written[:80]!r} is no checkpoint. Give what `memaudit checkpoint` printed, or a file that holds it."
        )


@dataclass(frozen=True)
class Verification:
    size: int
    erased: int = 0
    """How many entries have had their texts erased."""
    bad_entry: int | None = None
    problem: str | None = None

    @property
    def is_whole(self) -> bool:
        return self.problem is None


def verify(workspace_id: str, entries: list[Entry], checkpoints: list[Checkpoint]) -> Verification:
    erased = {seq for entry in entries if entry.action == "erase" for seq in entry.facts.get("erased", ())}
    hashes = [genesis(workspace_id)]
    for seq, entry in enumerate(entries, 1):
        if problem := _flaw(entry, seq, hashes[-1], erased):
            return Verification(len(entries), len(erased), seq, f"Entry {seq} {problem}.")
        hashes.append(entry.hash)
    for checkpoint in checkpoints:
        if checkpoint.size > len(entries):
            problem = f"Entry {len(entries) + 1} is missing: the trail had {checkpoint.size} entries, so it was cut or rolled back."
            return Verification(len(entries), len(erased), len(entries) + 1, problem)
        if hashes[checkpoint.size] != checkpoint.hash:
            problem = f"Entry {checkpoint.size} is not the one in the checkpoint: the trail up to there was rewritten."
            return Verification(len(entries), len(erased), checkpoint.size, problem)
    return Verification(len(entries), len(erased))


def _flaw(entry: Entry, seq: int, previous: str, erased: set[int]) -> str | None:
    if entry.seq != seq:
        return "is missing"
    if entry.hash != entry.hash_after(previous):
        return "does not follow from the one before: it was changed, moved or inserted"
    if entry.content is None:
        return None if seq in erased else "has lost its texts, and no erasure accounts for that"
    return None if entry.commitment == digest(entry.salt, entry.content) else "has had its texts changed"


def export(workspace_id: str, entries: list[Entry]) -> Iterator[str]:
    """JSON Lines: a header, then each entry exactly as it is stored."""
    last = Checkpoint(len(entries), entries[-1].hash if entries else genesis(workspace_id))
    yield json.dumps({"format": EXPORT_FORMAT, "workspace_id": workspace_id, "checkpoint": str(last)}) + "\n"
    yield from (json.dumps(asdict(entry)) + "\n" for entry in entries)


def verify_export(file: Path, against: Checkpoint | None = None) -> Verification:
    """Needs no workspace."""
    try:
        first, *lines = file.read_text("utf-8-sig").splitlines()
        header = json.loads(first)
        workspace_id, own = header["workspace_id"], Checkpoint.parse(header["checkpoint"])
    except OSError as error:
        raise MemauditError(f"{file}: {error.strerror}") from error
    except (ValueError, LookupError, TypeError) as error:
        raise MemauditError(f"{file}: line 1 is not the header of an exported trail.") from error
    entries: list[Entry] = []
    for number, line in enumerate(lines, 2):
        try:
            entries += [msgspec.json.decode(line, type=Entry)] if line.strip() else []
        except msgspec.DecodeError as error:
            earlier = verify(workspace_id, entries, [])
            problem = f"Entry {len(entries) + 1}, on line {number}, cannot be read ({error})."
            return Verification(len(entries), 0, len(entries) + 1, problem) if earlier.is_whole else earlier
    return verify(workspace_id, entries, [own, *filter(None, [against])])
