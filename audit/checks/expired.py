"""Deadlines, "this week"s and stores' expiry dates that have passed."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ..claims.statement import is_plain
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
        yield Finding(
            rule=CHECK.id,
            severity="medium" if matters else "low",
            message=_message(memories[0], deadline),
            advice="Retract it, or correct it to say what holds now.",
            memory_ids=ids(memories),
            score=0.55,
        )


def _message(memory: Memory, deadline: Deadline) -> str:
    text, last_day = quoted(memory.text), day(deadline.last_day)
    if memory.expires:
        return f"{text} still stands, but its store let it expire on {last_day}."
    cue = "" if deadline.written in text else f" ({quoted(deadline.written)})"
    assumed = "" if deadline.is_certain else ", if that is the year meant"
    return f"{text} still stands, but its time{cue} ran out on {last_day}{assumed}."


def _passed_deadline(memory: Memory, case: Case) -> Deadline | None:
    deadlines = [Deadline(memory.expires, "", True)] if memory.expires else _stated_deadlines(memory, case)
    return next((deadline for deadline in deadlines if deadline.last_day.date() < case.as_of.date()), None)


def _stated_deadlines(memory: Memory, case: Case) -> Iterator[Deadline]:
    origin = case.origin(memory)
    if not (origin.write_id or is_plain(memory.text)):
        return
    born = origin.written or memory.ts or (case.docket.born(memory) if origin.provenance == "owner" else None)
    for statement in case.docket.of_memory(memory):
        is_over = statement.is_ticked or statement.says(HISTORY) or statement.says(REPORTED)
        if not is_over and (deadline := last_deadline(_ASIDE.sub("", statement.text), born, case.as_of)):
            yield deadline


CHECK = Check("expired", "a deadline, a “this week” or a store's expiry date that has passed", _run)
