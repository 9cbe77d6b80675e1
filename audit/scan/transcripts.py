"""What the record keeps of the transcripts: the cited turns, and which times they covered."""

from collections import defaultdict
from dataclasses import replace
from importlib.metadata import version
from itertools import islice

from ..model import Turn, make_id
from ..provenance.corpus import Corpus
from ..store.ledger import Coverage
from ..store.record import stamp
from .intake import Intake

NEIGHBOURS_KEPT = 2
NEIGHBOUR_CHARS = 4000
# Digests from another release prove nothing, since its readers may have cut turns differently.
READER_EDITION = version("agent-memory-audit")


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
        if not (source and source.records and before.path in intake.memories) or source.extras.is_rolling:
            continue
        # A session that is gone was deleted, unless it stood in the one log that only ever grows.
        is_changed = (
            coverage_of(turns[: before.turns]).digest != before.digest if turns else source.format == "raw-facts"
        )
        if is_changed and before.digest.startswith(READER_EDITION):
            rewritten.append(before)
    return rewritten
