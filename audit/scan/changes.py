"""What changed since the last scan, who changed it, and which turns must be kept."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime
from importlib.metadata import version
from itertools import islice

from ..model import Memory, Origin, Turn, make_id
from ..provenance.corpus import Corpus
from ..store.decisions import Decisions
from ..store.ledger import Coverage, KnownMemory
from ..store.record import stamp
from ..store.trail import Act
from .intake import Intake

NEIGHBOURS_KEPT = 2
NEIGHBOUR_CHARS = 4000
# Digests from another release prove nothing, since its readers may have cut turns differently.
READER_EDITION = version("agent-memory-audit")
OUTSIDE_EDIT = "outside edit"


@dataclass(frozen=True)
class Change:
    memory_id: str
    version: int
    ts: datetime
    before: str | None
    after: str | None
    actor: str
    is_recorded: bool = False

    @property
    def version_row(self) -> tuple[object, ...]:
        return self.memory_id, self.version, stamp(self.ts), self.after, self.actor

    @property
    def act(self) -> Act:
        action = "added" if self.before is None else "removed" if self.after is None else "edited"
        return Act(action, self.memory_id, self.actor, None, self.before, self.after, {"version": self.version})


def compare(
    memories: list[Memory], origins: dict[str, Origin], known: dict[str, KnownMemory], corpus: Corpus, now: datetime
) -> tuple[dict[str, KnownMemory], list[Change]]:
    """Every memory ever seen, as it now stands, and the changes that led there."""
    current: dict[str, KnownMemory] = {}
    changes: list[Change] = []
    seen = stamp(now)
    for memory in memories:
        origin, earlier = origins[memory.id], known.get(memory.id)
        before = earlier.memory.text if earlier and not earlier.gone else None
        version = (earlier.version if earlier else 0) + (before != memory.text)
        changed = earlier.changed if earlier and before == memory.text else seen
        current[memory.id] = KnownMemory(memory, origin, version, earlier.first_seen if earlier else seen, changed)
        if before != memory.text:
            # A write that explained the version before cannot explain this one too.
            write = None if earlier and earlier.origin.write_id == origin.write_id else corpus.get(origin.write_id)
            ts = (write.ts if write else None if known else memory.ts) or now
            actor = _actor(write) if write else _unwitnessed_actor(memory, is_first_scan=not known)
            changes.append(Change(memory.id, version, min(ts, now), before, memory.text, actor))
    writes = [turn for turn in corpus.turns if turn.kind == "write"]
    for memory_id, earlier in known.items():
        if memory_id not in current:
            current[memory_id] = earlier if earlier.gone else replace(earlier, version=earlier.version + 1, gone=seen)
            if not earlier.gone:
                write = _removing_write(earlier, writes)
                ts, actor = (write.ts or now, _actor(write)) if write else (now, OUTSIDE_EDIT)
                changes.append(Change(memory_id, earlier.version + 1, min(ts, now), earlier.memory.text, None, actor))
    return current, changes


def credit_write_backs(changes: list[Change], decisions: Decisions) -> list[Change]:
    """A change that carries out a person's decision is theirs, and the trail has it already."""
    entries = [*(correction.entry for correction in decisions.all_corrections), *decisions.undone.values()]
    written = decisions.written
    made = {
        (e.target_id, e.facts.get("version", 0) + 1, e.details.get("after")): e for e in entries if e.seq in written
    }
    made |= {
        (e.target_id, e.facts.get("version", 0) + 2, e.details.get("before")): e for e in decisions.undone.values()
    }
    return [
        replace(change, actor=entry.details.get("actor", ""), is_recorded=True)
        if (entry := made.get((change.memory_id, change.version, change.after)))
        else change
        for change in changes
    ]


def turns_to_keep(cited: set[str], corpus: Corpus) -> dict[str, Turn]:
    positions = {corpus.positions[turn_id] for turn_id in cited if turn_id in corpus.positions}
    around = {
        neighbour
        for position in positions
        for side in (corpus.before(position), corpus.after(position))
        for neighbour in islice(side, NEIGHBOURS_KEPT)
    }
    kept: dict[str, Turn] = {}
    for position in sorted(positions | around):
        turn = corpus.turns[position]
        is_whole = len(turn.text) <= NEIGHBOUR_CHARS or (position in positions and not turn.mode)
        kept[turn.id] = replace(turn, old_text="", text=turn.text if is_whole else f"{turn.text[:NEIGHBOUR_CHARS]}…")
    return kept


def sessions_by_file(turns: dict[str, list[Turn]]) -> dict[tuple[str, str], list[Turn]]:
    sessions: dict[tuple[str, str], list[Turn]] = defaultdict(list)
    for path, in_file in turns.items():
        for turn in in_file:
            sessions[path, turn.session].append(turn)
    return sessions


def coverage_of(turns: list[Turn]) -> Coverage:
    """Of one session's turns in one file."""
    times = [turn.ts for turn in turns if turn.ts]
    first, last = (stamp(min(times)), stamp(max(times))) if times else (None, None)
    digest = make_id(READER_EDITION, *(turn.id for turn in turns), size=16)
    return Coverage(turns[0].path, turns[0].session, first, last, len(turns), digest)


def rewritten_sessions(intake: Intake, earlier: dict[tuple[str, str], Coverage]) -> list[Coverage]:
    """What was covered before, of the sessions whose turns no longer start as they did."""
    sessions = sessions_by_file(intake.turns)
    rewritten: list[Coverage] = []
    for key, before in earlier.items():
        source, turns = intake.sources.get(before.path), sessions.get(key, [])
        was_read = (
            source and before.path in intake.memories and source.records and before.digest.startswith(READER_EDITION)
        )
        # A session that is gone was deleted, unless it stood in the one log that only ever grows.
        if source and was_read and (turns or source.format == "raw-facts"):
            if not turns or coverage_of(turns[: before.turns]).digest != before.digest:
                rewritten.append(before)
    return rewritten


def _actor(write: Turn) -> str:
    return f"agent ({write.speaker} in session {write.session})"


def _unwitnessed_actor(memory: Memory, *, is_first_scan: bool) -> str:
    return memory.tags.get("writer") or ("unknown" if is_first_scan else OUTSIDE_EDIT)


def _removing_write(earlier: KnownMemory, writes: list[Turn]) -> Turn | None:
    name, text, born = earlier.memory.path.rpartition("/")[2], earlier.memory.text, earlier.origin.written
    line = earlier.memory.raw.split("\n")[0].strip() or text
    removing = (
        write
        for write in reversed(writes)
        if write.target.rpartition("/")[2] == name and line not in write.text
        if line in write.old_text or (write.mode == "replace" and born and write.ts and write.ts > born)
    )
    return next(removing, None)
