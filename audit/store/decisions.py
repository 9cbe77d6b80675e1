"""The decisions in force. They are read from the trail and stored nowhere else, so whatever verifies is what applies."""

from dataclasses import dataclass, field
from datetime import datetime

from . import trail
from .record import Record
from .trail import Entry

VERDICTS = {"confirm": "confirmed", "dismiss": "dismissed", "snooze": "snoozed"}
CORRECTIONS = ("correct", "retract")
LINK_VERDICTS = ("accept-link", "reject-link")
# After these, the checks must run again.
ABOUT_MEMORY = (*CORRECTIONS, *LINK_VERDICTS, "revalidate")
UNDOABLE = (*VERDICTS, *ABOUT_MEMORY)


@dataclass(frozen=True)
class Correction:
    """A memory's new text, or with none, its retraction. It is pending for as long as the memory keeps `version`."""

    entry: Entry
    version: int
    before: str | None
    text: str | None

    @property
    def memory_id(self) -> str:
        return self.entry.target_id


@dataclass
class Decisions:
    in_force: list[Entry] = field(default_factory=list[Entry])
    verdicts: dict[str, Entry] = field(default_factory=dict[str, Entry])
    corrections: dict[str, Correction] = field(default_factory=dict[str, Correction])
    """The latest for each memory. `all_corrections` has the earlier ones too."""
    all_corrections: list[Correction] = field(default_factory=list[Correction])
    revalidations: dict[str, Entry] = field(default_factory=dict[str, Entry])
    links: dict[tuple[str, str], Entry] = field(default_factory=dict[tuple[str, str], Entry])
    write_backs: dict[int, Entry] = field(default_factory=dict[int, Entry])
    """By the entry of intent: the writes that stand in the agent's files."""
    undone: dict[int, Entry] = field(default_factory=dict[int, Entry])
    edition: int = 0
    """The last entry that bears on the checks."""

    @classmethod
    def load(cls, record: Record) -> "Decisions":
        entries = trail.entries(record, actions=(*UNDOABLE, "undo", "written"))
        undone = {seq for entry in entries if entry.action == "undo" for seq in entry.facts.get("undoes", ())}
        decisions = cls()
        for entry in entries:
            if entry.seq in undone:
                decisions.undone[entry.seq] = entry
            else:
                decisions._take(entry)
        return decisions

    @property
    def written(self) -> set[int]:
        """The decisions that stand in the agent's files."""
        return {seq for write in self.write_backs.values() for seq in write.facts.get("for", ())}

    @property
    def reversals(self) -> list[Correction]:
        """For corrections that were undone and still stand in a file: the way back."""
        entries = (self.undone[seq] for seq in sorted(self.written & self.undone.keys()))
        return [
            Correction(entry, entry.facts["version"] + 1, entry.details.get("after"), entry.details.get("before"))
            for entry in entries
            if entry.action == "correct"
        ]

    def validated(self, memory_id: str) -> datetime | None:
        entry = self.revalidations.get(memory_id)
        return entry.time if entry else None

    def _take(self, entry: Entry) -> None:
        facts = entry.facts
        if entry.action in UNDOABLE:
            self.in_force.append(entry)
        if entry.action in VERDICTS:
            self.verdicts[entry.target_id] = entry
            return
        self.edition = entry.seq
        if entry.action in CORRECTIONS and (entry.content or entry.action == "retract"):
            correction = Correction(
                entry, facts.get("version", 0), entry.details.get("before"), entry.details.get("after")
            )
            self.corrections[entry.target_id] = correction
            self.all_corrections.append(correction)
        elif entry.action == "revalidate":
            self.revalidations[entry.target_id] = entry
        elif entry.action in LINK_VERDICTS:
            self.links[entry.target_id, facts.get("target", "")] = entry
        elif entry.action == "written" and "restores" in facts:
            self.write_backs.pop(facts["restores"], None)
        elif entry.action == "written":
            self.write_backs[facts.get("intent", 0)] = entry
