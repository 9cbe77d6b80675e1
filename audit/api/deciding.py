"""Verdicts, corrections, undo and write-back."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta

from ..claims.support import standing_of
from ..errors import MemauditError, NotFoundError, WriteBackError
from ..review import write_back
from ..review.pending import plan_pending
from ..review.planning import WritePlan
from ..sources.decoding import storable
from ..store import trail
from ..store.decisions import ABOUT_MEMORY, Decisions
from ..store.ledger import KnownMemory, known_memory
from ..store.record import Record, stamp
from ..store.trail import Act
from .reading import Reading

Ids = str | Iterable[str]
Write = bool | Callable[[WritePlan], bool]
"""Whether to change the agent's file too. A function is shown the plan, and says."""

SNOOZE_DAYS = 7


@dataclass(frozen=True)
class Receipt:
    """A decision that is on disk."""

    seq: int
    """Its first entry in the trail, by which it is undone."""
    targets: list[str]
    written: list[str] = field(default_factory=list[str])
    """The agent's files that were changed."""


class Deciding(Reading):
    """Several ids at once make one decision, which one undo takes back."""

    rechecks = True
    """Whether a decision about a memory runs the checks again before it returns."""

    def confirm(self, findings: Ids, *, why: str | None = None) -> Receipt:
        """The finding is real. It stays in the queue until memory changes."""
        return self._decide([self._act("confirm", finding.id, why) for finding in map(self.finding, _each(findings))])

    def dismiss(self, findings: Ids, *, why: str | None = None) -> Receipt:
        return self._decide([self._act("dismiss", finding.id, why) for finding in map(self.finding, _each(findings))])

    def snooze(self, findings: Ids, *, until: datetime | None = None, why: str | None = None) -> Receipt:
        """By default for a week."""
        until = until or self.overview().as_of + timedelta(days=SNOOZE_DAYS)
        facts = {"until": stamp(until if until.tzinfo else until.replace(tzinfo=UTC))}
        return self._decide(
            [self._act("snooze", found.id, why, **facts) for found in map(self.finding, _each(findings))]
        )

    def both_hold(self, finding: str, *, why: str | None = None) -> Receipt:
        """The two sides of a conflict do not conflict."""
        return self.dismiss(finding, why=why or "both hold")

    def keep(self, finding: str, memory: str, *, why: str | None = None, write: Write = False) -> Receipt:
        """Keep one side of a conflict, and retract the other."""
        sides, kept = self.finding(finding).sides, self.memory(memory).id
        dropped = [other.id for side in sides if kept not in [one.id for one in side] for other in side]
        if len(sides) != 2 or len(dropped) == sum(map(len, sides)):
            raise NotFoundError(f"{kept} is not one side of a conflict in {finding}.")
        return self.retract(dropped, why=why or f"{kept} holds", write=write)

    def correct(self, memory: str, text: str, *, why: str | None = None, write: Write = False) -> Receipt:
        """Until it is in the agent's file, the correction is pending."""
        known, text = self._known(memory), " ".join(storable(text).split())
        if len(known) > 1:
            raise NotFoundError(f"{memory} has {len(known)} memories. Name the one to correct.")
        if text in ("", known[0].memory.text):
            raise MemauditError("The correction changes nothing. To remove a memory, retract it.")
        return self._decide([self._change("correct", known[0], text, why)], write)

    def retract(self, memories: Ids, *, why: str | None = None, write: Write = False) -> Receipt:
        """A finding's id stands for all its memories."""
        return self._decide([self._change("retract", known, None, why) for known in self._known(memories)], write)

    def revalidate(self, memories: Ids, *, why: str | None = None, write: Write = False) -> Receipt:
        """It still holds, given what it now rests on. Its decay starts again."""
        known = self._known(memories)
        with self.record() as record:
            decisions = Decisions.load(record)
            acts = [self._act("revalidate", one.memory.id, why, basis=_basis(one, record, decisions)) for one in known]
        return self._decide(acts, write)

    def accept_link(self, memory: str, target: str, *, why: str | None = None) -> Receipt:
        return self._judge_link("accept-link", memory, target, why)

    def reject_link(self, memory: str, target: str, *, why: str | None = None) -> Receipt:
        return self._judge_link("reject-link", memory, target, why)

    def undo(self, seq: int | None = None, *, why: str | None = None, write: Write = False) -> Receipt:
        """By default, the last decision. Without `write`, restoring a file that it changed is left pending."""
        with self.record() as record:
            decisions = Decisions.load(record)
            named = trail.entries(record, after=seq - 1, limit=1) if seq else decisions.in_force[-1:]
        wanted = {number for entry in named for number in entry.facts.get("for", [entry.seq])}
        batches = {entry.batch for entry in decisions.in_force if entry.seq in wanted}
        entries = [entry for entry in decisions.in_force if entry.batch in batches]
        if not entries:
            raise NotFoundError(
                f"Entry {seq} is no decision in force." if seq is not None else "There is nothing to undo."
            )
        act = self._act("undo", entries[0].target_id, why, undoes=[entry.seq for entry in entries])
        act = replace(act, before=entries[0].details.get("after"), after=entries[0].details.get("before"))
        return self._decide([act], write, is_about_memory=entries[0].action in ABOUT_MEMORY)

    def plan_writes(self) -> WritePlan:
        """What writing every pending correction would change."""
        with self.record() as record:
            return plan_pending(self.root, record)

    def apply(self, plan: WritePlan) -> list[str]:
        """Write a plan's changes. A file that has changed since the plan was made is refused."""
        try:
            with self.record() as record:
                for change in plan.changes:
                    write_back.write(change, self.root, self.state, record, self.actor)
        finally:
            self._recheck()
        return list(dict.fromkeys(change.path for change in plan.changes))

    def _decide(self, acts: list[Act], write: Write = False, *, is_about_memory: bool = False) -> Receipt:
        if not acts:
            raise NotFoundError("There is nothing to decide on.")
        with self.record() as record, record.transaction():
            batch = trail.head(record)[0] + 1
            seqs = trail.append(record, [replace(act, data=act.data | {"batch": batch}) for act in acts])
            plan = (
                plan_pending(self.root, record, only={*seqs, *acts[0].data.get("undoes", ())}) if write else WritePlan()
            )
            if plan.refusals:
                raise WriteBackError(" ".join([*plan.refusals, "Nothing was changed or recorded."]))
        targets = [act.target_id for act in acts]
        if plan.changes and (write(plan) if callable(write) else write):
            return Receipt(batch, targets, self.apply(plan))
        if is_about_memory or acts[0].action in ABOUT_MEMORY:
            self._recheck()
        return Receipt(batch, targets)

    def _recheck(self) -> None:
        if self.rechecks:
            self.check_again()

    def _act(self, action: str, target_id: str, why: str | None, **facts: object) -> Act:
        return Act(action, target_id, self.actor, why and storable(why), data=facts)

    def _change(self, action: str, known: KnownMemory, text: str | None, why: str | None) -> Act:
        return replace(
            self._act(action, known.memory.id, why, version=known.version), before=known.memory.text, after=text
        )

    def _known(self, ids: Ids) -> list[KnownMemory]:
        views = [
            view
            for one in _each(ids)
            for view in (self.finding(one).memories if one.startswith("f-") else [self.memory(one)])
        ]
        with self.record() as record:
            known = [known_memory(record, memory_id) for memory_id in dict.fromkeys(view.id for view in views)]
        if live := [one for one in known if one and not one.gone]:
            return live
        raise NotFoundError("That names no memory that is still in the agent's files.")

    def _judge_link(self, action: str, memory: str, target: str, why: str | None) -> Receipt:
        trace = self.trace(self.memory(memory))
        targets = [
            step.target_id for step in trace.steps if step.target_id.startswith(target) and step.method != "declared"
        ]
        if len(targets) != 1:
            raise NotFoundError(
                f"{trace.memory.id} has no one inferred or witnessed link to {target}. `trace` shows their ids."
            )
        return self._decide([self._act(action, trace.memory.id, why, target=targets[0])])


def _each(ids: Ids) -> list[str]:
    return [ids] if isinstance(ids, str) else list(dict.fromkeys(ids))


def _basis(belief: KnownMemory, record: Record, decisions: Decisions) -> dict[str, str]:
    """How everything beneath a belief stands now."""
    basis: dict[str, str] = {}
    waiting = list(belief.origin.basis)
    while waiting:
        if (key := waiting.pop()) not in basis and (support := known_memory(record, key)):
            basis[key] = standing_of(support, decisions)
            waiting += support.origin.basis
    return basis
