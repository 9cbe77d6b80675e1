"""What the record keeps of the transcripts: the cited turns, and which times they covered."""

from collections import defaultdict
from collections.abc import Iterable
from importlib.metadata import version

from ..model import Turn, make_id
from ..provenance.corpus import Corpus
from ..store.ledger import Coverage
from ..store.record import stamp
from ..store.sources import Source

NEIGHBOURS_KEPT = 2
NEIGHBOUR_CHARS = 4000
# Digests from another release prove nothing, since its readers may have cut turns differently.
READER_EDITION = version("agent-memory-audit")


def turns_to_keep(cited: Iterable[str], corpus: Corpus) -> dict[str, Turn]:
    positions = {position for position in map(corpus.turns.position_of, cited) if position is not None}
    sides = (side for position in positions for side in (corpus.before(position), corpus.after(position)))
    wanted = sorted(positions.union(*(side[:NEIGHBOURS_KEPT] for side in sides)))
    kept: dict[str, Turn] = {}
    for position, turn in zip(wanted, corpus.turns.passing(wanted), strict=True):
        is_whole = len(turn.text) <= NEIGHBOUR_CHARS or (position in positions and not turn.mode)
        turn.old_text, turn.text = "", turn.text if is_whole else f"{turn.text[:NEIGHBOUR_CHARS]}…"
        kept[turn.id] = turn
    return kept


def survey_sessions(
    source: Source, turns: list[Turn], earlier: list[Coverage]
) -> tuple[list[Coverage], list[Coverage]]:
    """What a file covers now; and what it covered before, of the sessions whose turns no longer start as they did."""
    sessions: dict[str, list[Turn]] = defaultdict(list)
    for turn in turns:
        sessions[turn.session].append(turn)

    def is_rewritten(before: Coverage) -> bool:
        if before.session in sessions:
            return _coverage(sessions[before.session][: before.turns]).digest != before.digest
        # A session that is gone was deleted, unless it stood in the one log that only ever grows.
        return source.format == "raw-facts"

    comparable = earlier if source.records and not source.extras.is_rolling else []
    rewritten = [before for before in comparable if before.digest.startswith(READER_EDITION) and is_rewritten(before)]
    return list(map(_coverage, sessions.values())), rewritten


def _coverage(turns: list[Turn]) -> Coverage:
    """Of one session's turns in one file."""
    times = [turn.ts for turn in turns if turn.ts]
    first, last = (stamp(min(times)), stamp(max(times))) if times else (None, None)
    digest = make_id(READER_EDITION, *(turn.id for turn in turns), size=16)
    return Coverage(turns[0].path, turns[0].session, first, last, len(turns), digest)
