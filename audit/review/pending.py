"""Which decisions are not yet in the agent's files, and the plan for putting them there."""

from pathlib import Path

from ..store.decisions import Decisions
from ..store.ledger import Ledger
from ..store.record import Record
from .planning import Planner, Wish, WritePlan


def plan_pending(root: Path, record: Record, only: set[int] | None = None) -> WritePlan:
    """`only` narrows it to some entries of the trail. A revalidation is written only if it is among them."""
    decisions, known = Decisions.load(record), Ledger.load(record).memories
    planner = Planner(root, [one.memory for one in known.values() if not one.gone])
    for intent, write in sorted(decisions.write_backs.items(), reverse=True):
        seqs = set(write.facts["for"])
        if seqs <= decisions.undone.keys() and (only is None or seqs & only):
            kept = record.rows("SELECT path, before, after FROM write_backs WHERE seq = ?", intent)
            if kept:
                planner.add_restoring(intent, *kept[0])
            elif only:
                planner.plan.refusals.append("The file's earlier content was erased, so it cannot be restored.")
    written = decisions.written
    wishes = [
        Wish(entry.seq, entry.batch, entry.action, known[entry.target_id].memory, correction.text)
        for correction in decisions.corrections.values()
        if (entry := correction.entry).seq not in written
        if known[entry.target_id].version == correction.version
    ]
    wishes += [
        Wish(entry.seq, entry.batch, entry.action, known[entry.target_id].memory, entry.ts[:10])
        for entry in decisions.revalidations.values()
        if only
    ]
    planner.add_wishes([wish for wish in wishes if only is None or wish.seq in only])
    return planner.plan
