"""Deadlines, "this week"s and stores' expiry dates that have passed."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ..language.change_cues import HISTORY
from ..language.cues import REPORTED
from ..language.dates import full_date_in
from ..language.deadlines import Deadline, last_deadline
from ..model import Finding, Memory
from .contract import Case, Check
from .wording import day, ids, quoted

# "Sundays (Saturdays until June)" tells how things were, and the line itself goes on holding.
_ASIDE = re.compile(r"\([^()]*\w[^()]* (?:until|till) [^()]*\)")


def _run(case: Case) -> Iterator[Finding]:
    by_cause: dict[tuple[str, str, object], list[tuple[Memory, Deadline]]] = defaultdict(list)
    for memory in case.docket.standing:
        if deadline := _passed_deadline(memory, case):
            said = case.docket.source_turn(memory)
            by_cause[memory.scope, said.id if said else memory.text, deadline.last_day].append((memory, deadline))
    for group in by_cause.values():
        memories, deadline = [memory for memory, _ in group], group[0][1]
        # A diary is expected to be about days that are over.
        matters = deadline.is_certain and any(memory.tier == 2 or not full_date_in(memory.path) for memory in memories)
        assumed = "" if deadline.is_certain else " (the line has no date, so the year is assumed)"
        yield Finding(
            rule=CHECK.id,
            severity="medium" if matters else "low",
            message=f"{quoted(memories[0].text)} still stands, but {deadline.written} was over on {day(deadline.last_day)}{assumed}.",
            advice="Retract it, or correct it to say what holds now.",
            memory_ids=ids(memories),
            score=0.55,
        )


def _passed_deadline(memory: Memory, case: Case) -> Deadline | None:
    if memory.expires:
        return Deadline(memory.expires, "its lifetime", True) if memory.expires.date() < case.as_of.date() else None
    origin = case.origin(memory)
    born = origin.written or memory.ts or (case.docket.born(memory) if origin.provenance == "owner" else None)
    for statement in case.docket.of_memory(memory):
        if (
            not (statement.is_plain or origin.write_id)
            or statement.is_ticked
            or statement.says(HISTORY)
            or statement.says(REPORTED)
        ):
            continue
        deadline = last_deadline(_ASIDE.sub("", statement.text), born, case.as_of)
        if deadline and deadline.last_day.date() < case.as_of.date():
            return Deadline(deadline.last_day, quoted(deadline.written), deadline.is_certain)
    return None


CHECK = Check("expired", "a deadline, a “this week” or a store's expiry date that has passed", _run)
