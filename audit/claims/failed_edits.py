"""The agent tried to change a line at the owner's word, the edit failed, and the line still says what it did."""

from collections.abc import Iterator

from ..language.words import plain
from ..model import Turn
from ..provenance.paths import MemoryPaths
from .clash import Clash, Pair
from .docket import Docket
from .statement import Statement

MIN_CLOSENESS = 0.3
STRENGTH = 0.8


def failed_edits(docket: Docket) -> Iterator[Clash]:
    corpus = docket.corpus
    paths = MemoryPaths(memory.path for memory in docket.standing)
    for position, attempt in enumerate(corpus.turns):
        if attempt.kind != "attempt" or not attempt.old_text:
            continue
        asked = next((corpus.turns[at] for at in corpus.before(position) if corpus.is_owners[at]), None)
        claims = [memory for path in paths.matching(attempt.target) for memory in docket.search.in_file(path)]
        statements = [old for memory in claims if memory.standing for old in docket.of_memory(memory)]
        if asked and (old := _meant(attempt, statements, docket)):
            wanted = Statement(attempt.text[:400], attempt.ts)
            said = max(docket.of_turn(asked), key=lambda new: _fit(wanted, new, docket), default=None)
            if said:
                yield Clash(Pair(docket, old, said), "value" if old.values else "reversed", STRENGTH, "the edit failed")


def _meant(attempt: Turn, statements: list[Statement], docket: Docket) -> Statement | None:
    """The edit failed because it misquoted the line, so the line is found by its words and its old value."""
    before, after = Statement(attempt.old_text[:400], None), Statement(attempt.text[:400], None)
    dropped = [value for value in before.values if not any(value.equals(other) for other in after.values)]
    if plain(before.text) in plain(after.text):
        return None  # it was only adding a line
    earlier = [old for old in statements if not (old.ts and attempt.ts and old.ts > attempt.ts)]
    if dropped:
        earlier = [
            old
            for old in earlier
            if any(value.is_like(own) and value.equals(own) for value in dropped for own in old.values)
        ]
    best = max(earlier, key=lambda old: docket.closeness(old, before), default=None)
    is_only_holder = (
        bool(dropped)
        and len(earlier) == 1
        and (dropped[0].kind != "number" or docket.closeness(earlier[0], before) > 0)
    )
    return (
        best
        if best and (is_only_holder or docket.closeness(best, before) >= MIN_CLOSENESS * (1 if dropped else 2))
        else None
    )


def _fit(wanted: Statement, said: Statement, docket: Docket) -> float:
    return docket.overlap(wanted, said) + sum(
        any(value.equals(other) for other in said.values) for value in wanted.values
    )
