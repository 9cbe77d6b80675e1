"""A standing claim overtaken by the owner's later words, or by a later log entry."""

from collections.abc import Iterator

from ..model import Finding
from .contract import Case, Check
from .contradiction import severity_of
from .wording import day, ids, quoted


def _run(case: Case) -> Iterator[Finding]:
    for conflict in case.conflicts:
        if conflict.rival and conflict.rival.standing:
            continue
        clash, new = conflict.clash, conflict.clash.pair.new
        teller = "the owner said" if new.turn else "a note says"
        later = f"on {day(new.ts)} {teller}" if new.ts else teller
        state = "is still open" if clash.kind == "settled" else "still stands"
        yield Finding(
            rule=CHECK.id,
            severity=severity_of(conflict, case),
            message=f"{quoted(clash.pair.old.text)} {state}, but {later} {quoted(new.text, 80)}.",
            advice="Tick it off, or retract it."
            if clash.kind == "settled"
            else "Correct it to what holds now, or retract it.",
            memory_ids=ids(conflict.overturned),
            related_ids=[conflict.rival.id] if conflict.rival else [],
            quote_ids=[conflict.said.id] if conflict.said else [],
            score=clash.strength,
            # So that a dismissal does not cover whatever the owner says next.
            detail=conflict.said.id if conflict.said else conflict.rival.id if conflict.rival else "",
            used_models=conflict.used_models,
        )


CHECK = Check("superseded", "a standing claim overtaken by the owner's later words or a later log entry", _run)
