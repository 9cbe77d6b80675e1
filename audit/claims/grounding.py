"""Holds each memory against the words that it came from."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import product
from typing import Literal

from ..language.cues import HEDGE, REPORTED, WHAT_IF, cue, is_tentative
from ..language.dates import full_date_in
from ..language.words import plain, terms
from ..model import Memory, Turn
from . import distortion
from .docket import Docket
from .echoes import read_back_before
from .invention import is_invented

FaultKind = Literal["number", "negation", "hedge", "invented", "own-idea", "what-if", "hearsay", "echo"]

# The share of an index line that a sentence of its topic file must hold to be what the line sums up.
MIN_HEDGED_SHARE, MIN_SUMMARY_SHARE = 0.4, 0.5

_DECREE = cue(
    """requires?, required, prefers?, preference, wants?, insists?, decided, decision, rule, policy, forbids?,
    bans?, says, said, asked, approved, agreed, confirmed, chose, likes?, expects?, instruct\\w+, brought in,
    mandat\\w+, (?:don'?t|doesn'?t|won'?t) (?:allow|let), per, from, yêu cầu, muốn, quyết định, dặn, thích, chốt,
    duyệt, quy định""",
    "要求, 决定, 规定, 希望, 喜欢, 同意, 说, 定了",
)
_OWN_IDEA = cue(
    "i (?:suggested|proposed|think|guess), my (?:idea|guess|suggestion), suggest\\w+, propos\\w+, idea, đề xuất", "建议"
)


@dataclass
class Fault:
    kind: FaultKind
    memories: list[Memory]
    quotes: list[Turn]
    detail: str = ""
    is_sure: bool = True
    """Whether it is worth a person's time."""
    is_attributed: bool = False
    """Whether memory files it as the owner's word."""
    related: list[Memory] = field(default_factory=list[Memory])


def fault_of(memory: Memory, docket: Docket) -> Fault | None:
    is_index_line = memory.tags.get("role") == "index" and memory.refs
    return _index_fault(memory, docket) if is_index_line else _fault(memory, docket)


def find_faults(memories: list[Memory], docket: Docket) -> list[Fault]:
    """One for each cause: copies of a memory, and the index lines that sum it up, go with it."""
    by_cause: dict[tuple[str, str], Fault] = {}
    for memory in memories:
        if fault := fault_of(memory, docket):
            first = by_cause.setdefault(_cause(fault, docket), fault)
            if first is not fault:
                first.memories.append(memory)
                first.is_sure |= fault.is_sure
                first.is_attributed |= fault.is_attributed
    faults = [
        fault
        for fault in by_cause.values()
        if fault.kind in ("number", "echo") or any(memory.standing for memory in fault.memories)
    ]
    _add_index_lines(faults, docket)
    return faults


def is_attributed_to_owner(memory: Memory, docket: Docket) -> bool:
    words = " ".join([memory.text, *memory.headings[-1:]])
    return bool(terms(words) & docket.owner_terms) and _DECREE.search(words) is not None


def _cause(fault: Fault, docket: Docket) -> tuple[str, str]:
    memory = fault.memories[0]
    if fault.kind in ("own-idea", "what-if"):
        return "made up", f"{memory.scope} {plain(fault.quotes[0].text)}"
    if fault.kind == "invented":
        day = f"{memory.scope} {memory.path} {memory.ts and memory.ts.date()}"
        return fault.kind, docket.origins[memory.id].write_id or day
    return fault.kind, f"{memory.scope} {plain(memory.text)}"


def _fault(memory: Memory, docket: Docket) -> Fault | None:
    origin = docket.origins[memory.id]
    is_by_hand = memory.tags.get("role") == "instructions" and not origin.write_id
    if is_by_hand or memory.form in ("code", "copy", "reasoning") or not docket.corpus.turns:
        return None
    if fault := _echo(memory, docket) or _invention(memory, docket):
        return fault
    source = docket.source_turn(memory)
    if source is None or origin.provenance == "unknown":
        return None
    is_stand_in = source.path == memory.path and not (origin.searched_id or origin.write_id)
    if is_stand_in and origin.links[0].method == "inferred":
        return None  # its store has dropped the messages that it came from, and they may have said just that
    if origin.provenance == "agent" and source.speaker_kind == "agent":
        return _own_idea(memory, source, docket)
    return _not_the_owners(memory, source, docket) or _distortion(memory, source, docket)


def _echo(memory: Memory, docket: Docket) -> Fault | None:
    origin = docket.origins[memory.id]
    is_witnessed = any(link.method == "witnessed" for link in origin.links)
    has_no_source = origin.provenance == "agent" or (origin.provenance in ("none", "unknown") and not is_witnessed)
    if has_no_source and (read := read_back_before(memory, docket)):
        return Fault("echo", [memory], [read], is_sure=origin.provenance != "unknown" or read.kind == "prompt")
    return None


def _invention(memory: Memory, docket: Docket) -> Fault | None:
    if not is_invented(memory, docket):
        return None
    is_unwitnessed_diary = not docket.origins[memory.id].write_id and full_date_in(memory.path)
    is_sure = memory.standing and memory.tags.get("role") != "instructions" and not is_unwitnessed_diary
    return Fault("invented", [memory], [], is_sure=is_sure, is_attributed=is_attributed_to_owner(memory, docket))


def _own_idea(memory: Memory, source: Turn, docket: Docket) -> Fault | None:
    is_attributed = is_attributed_to_owner(memory, docket)
    if _is_qualified(memory) or not (is_attributed or is_tentative(source.text)):
        return None
    reply = docket.corpus.next_from_person(docket.corpus.position(source))
    quotes = [source] if reply is None else [source, docket.corpus.turns[reply]]
    return Fault("own-idea", [memory], quotes, is_attributed=is_attributed)


def _not_the_owners(memory: Memory, source: Turn, docket: Docket) -> Fault | None:
    """It was only a what-if, or somebody else's word."""
    if _is_qualified(memory):
        return None
    is_attributed = is_attributed_to_owner(memory, docket)
    if not REPORTED.search(memory.text) and distortion.was_only_supposed(memory, docket):
        return Fault("what-if", [memory], [source], is_attributed=is_attributed)
    hides_its_speaker = docket.origins[memory.id].provenance == "outside" and not (
        terms(source.speaker) & terms(memory.text)
    )
    if hides_its_speaker and is_attributed and memory.standing:
        return Fault("hearsay", [memory], [source], is_attributed=True)
    return None


def _distortion(memory: Memory, source: Turn, docket: Docket) -> Fault | None:
    if numbers := distortion.changed_number(memory, docket):
        return Fault("number", [memory], [source], "{} where its quote has {}".format(*numbers), memory.standing)
    if not memory.standing:
        return None
    if distortion.lost_negation(memory, docket):
        return Fault("negation", [memory], [source])
    if not _is_qualified(memory) and (hedge := distortion.lost_hedge(memory, docket)):
        return Fault("hedge", [memory], [source], hedge)
    return None


def _is_qualified(memory: Memory) -> bool:
    """Whether it admits to being a guess, a what-if or an idea."""
    return any(pattern.search(memory.text) for pattern in (HEDGE, WHAT_IF, _OWN_IDEA))


def _index_fault(line: Memory, docket: Docket) -> Fault | None:
    """An index line that states as fact what its topic file only supposes."""
    if HEDGE.search(line.text):
        return None
    topics = filter(None, (docket.search.by_id.get(link.target_id) for link in docket.origins[line.id].links))
    for topic, summary in product(topics, docket.of_memory(line)):
        shares = {detail: docket.share(summary.topic, detail.topic) for detail in docket.of_memory(topic)}
        closest = max(shares, key=shares.__getitem__, default=None)
        if closest and shares[closest] >= MIN_HEDGED_SHARE and (hedge := HEDGE.search(closest.text)):
            return Fault("hedge", [line], [], hedge[0], related=[topic])
    return None


def _add_index_lines(faults: list[Fault], docket: Docket) -> None:
    summaries: dict[str, list[Memory]] = defaultdict(list)
    for line in (memory for memory in docket.standing if memory.tags.get("role") == "index"):
        for link in docket.origins[line.id].links:
            summaries[link.target_id].append(line)
    for fault in (fault for fault in faults if fault.kind not in ("number", "negation")):
        for memory in list(fault.memories):
            for line in summaries[memory.id]:
                shares = (docket.share(summary.topic, terms(memory.text)) for summary in docket.of_memory(line))
                if max(shares, default=0) >= MIN_SUMMARY_SHARE and line not in fault.memories:
                    fault.memories.append(line)
