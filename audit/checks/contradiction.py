"""Two standing claims that cannot both hold."""

from collections.abc import Iterator

from ..claims.conflicts import Conflict
from ..model import Finding, Severity
from .contract import Case, Check
from .wording import ids, quoted

# From this far above the threshold, a conflict in what loads every run is high.
SURE_MARGIN = 0.08


def severity_of(conflict: Conflict, case: Case) -> Severity:
    margin = conflict.clash.strength - case.settings.checks.conflict_strength
    sides = [*conflict.overturned, *filter(None, [conflict.rival])]
    is_by_hand = not conflict.said and all(
        m.tags.get("role") == "instructions" and not case.origin(m).write_id for m in sides
    )
    return "low" if margin < 0 or is_by_hand else case.severity(conflict.overturned, is_sure=margin >= SURE_MARGIN)


def _run(case: Case) -> Iterator[Finding]:
    for conflict in case.conflicts:
        if not (conflict.rival and conflict.rival.standing):
            continue
        clash = conflict.clash
        old, new = quoted(clash.pair.old.text), quoted(conflict.rival.text)
        messages = {
            "value": f"One thing has two values, {clash.detail}: {old} and {new}.",
            "ended": f"{old} relies on {quoted(clash.detail, 30)}, which another line says is gone.",
            "settled": f"{old} is open here, and {clash.detail} in another line.",
            "reversed": f"{old} and {new} cannot both hold.",
        }
        sources = [case.docket.source_turn(conflict.overturned[0]), conflict.said]
        yield Finding(
            rule=CHECK.id,
            severity=severity_of(conflict, case),
            message=messages[clash.kind],
            advice="Keep the side that holds and retract the other, or say that both hold.",
            memory_ids=ids([*conflict.overturned, conflict.rival]),
            quote_ids=[turn.id for turn in sources if turn],
            score=clash.strength,
            used_models=conflict.used_models,
        )


CHECK = Check("contradiction", "two standing claims that cannot both hold", _run)
