"""Deadlines, "this week"s and stores' expiry dates that have passed."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime

from ..claims.statement import is_plain
from ..language.change_cues import HISTORY
from ..language.cues import REPORTED
from ..language.dates import full_date_in
from ..language.deadlines import Deadline, last_deadline
from ..language.plurals import counted
from ..model import Finding, Memory
from ..sources import fading
from .contract import Case, Check, Sieve
from .wording import day, file_name, ids, quoted

# "Sundays (Saturdays until June)" tells how things were, and the line itself goes on holding.
_ASIDE = re.compile(r"\([^()\w]*+\w(?>[^()]*? (?:until|till) )[^()]*+\)")
# More memories than this past their store's own expiry are one finding: nobody is sweeping that store.
MAX_LISTED_ALONE = 5
# Near it, every date of the calendar exists.
LEAP_DAY = datetime(2024, 2, 29, tzinfo=UTC)


def _run(case: Case) -> Iterator[Finding]:
    by_cause: dict[tuple[str, str, object], list[tuple[Memory, Deadline]]] = defaultdict(list)
    faded: dict[str, list[Memory]] = defaultdict(list)
    unswept: dict[str, list[Memory]] = defaultdict(list)
    lapsed = Counter(memory.path for memory in case.docket.standing if _has_lapsed(memory, case))
    for memory in case.suspects(_DEADLINES):
        is_past = memory.expires is not None and memory.expires <= case.as_of
        is_one_of_many = lapsed[memory.path] > MAX_LISTED_ALONE and _has_lapsed(memory, case)
        if is_past and fading.TAG in memory.tags:
            faded[memory.path].append(memory)
        elif is_one_of_many or (is_past and "follows" in memory.tags):
            unswept[memory.path].append(memory)
        elif deadline := _passed_deadline(memory, case):
            said = case.docket.source_turn(memory)
            by_cause[memory.scope, said.id if said else memory.text, deadline.last_day].append((memory, deadline))
    yield from (_faded(path, memories) for path, memories in faded.items())
    yield from (_unswept(path, memories) for path, memories in unswept.items())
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


def _has_lapsed(memory: Memory, case: Case) -> bool:
    return memory.expires is not None and memory.expires.date() < case.as_of.date()


def _faded(path: str, memories: list[Memory]) -> Finding:
    """One for a store, which does this by design: what matters is whether something important is about to go."""
    memories.sort(key=lambda memory: -(memory.importance or 0))
    count = counted(len(memories), "memory has", "memories have")
    return Finding(
        rule=CHECK.id,
        severity="medium",
        message=f"In {file_name(path)}, {count} faded to where the store prunes, such as {quoted(memories[0].text)}.",
        advice="Store again whatever must be kept. The rest may go.",
        memory_ids=ids(memories),
        score=0.3 + (memories[0].importance or 0) / 4,
        cause=f"faded {path}",
        path=path,
    )


def _unswept(path: str, memories: list[Memory]) -> Finding:
    count = counted(len(memories), "expired memory is", "expired memories are")
    return Finding(
        rule=CHECK.id,
        severity="medium",
        message=f"In {file_name(path)}, {count} still stored, such as {quoted(memories[0].text)}.",
        advice="Have the store sweep what has expired, or retract it: the agent may still be given it.",
        memory_ids=ids(memories),
        score=0.55,
        cause=f"unswept {path}",
        path=path,
    )


def _message(memory: Memory, deadline: Deadline) -> str:
    text, last_day = quoted(memory.text), day(deadline.last_day)
    if not deadline.written and memory.expires:
        return f"{text} still stands, but its store let it expire on {last_day}."
    cue = "" if deadline.written in text else f" ({quoted(deadline.written)})"
    assumed = "" if deadline.is_certain else ", if that is the year meant"
    return f"{text} still stands, but its time{cue} ran out on {last_day}{assumed}."


def _passed_deadline(memory: Memory, case: Case) -> Deadline | None:
    expires = None if fading.TAG in memory.tags else memory.expires
    deadlines = [Deadline(expires, "", True)] if expires else _stated_deadlines(memory, case, case.as_of)
    return next((deadline for deadline in deadlines if deadline.last_day.date() < case.as_of.date()), None)


def _names_a_time(memory: Memory, case: Case) -> bool:
    """Whether it has a deadline, passed or not. Today's date only helps to tell its year."""
    return any(_stated_deadlines(memory, case, LEAP_DAY))


def _stated_deadlines(memory: Memory, case: Case, today: datetime) -> Iterator[Deadline]:
    origin = case.origin(memory)
    if not (origin.write_id or is_plain(memory.text)):
        return
    born = origin.written or memory.ts or (case.docket.born(memory) if origin.provenance == "owner" else None)
    for statement in case.docket.of_memory(memory):
        deadline = last_deadline(_ASIDE.sub("", statement.text), born, today)
        if deadline and not (statement.is_ticked or statement.says(HISTORY) or statement.says(REPORTED)):
            yield deadline


_DEADLINES = Sieve.of(
    "deadlines", lambda memory, case: memory.standing and (memory.expires or _names_a_time(memory, case))
)
CHECK = Check(
    "expired", "a deadline, a “this week” or a store's expiry date that has passed", _run, sieves=(_DEADLINES,)
)
