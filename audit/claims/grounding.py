"""Holds each memory against the words that it came from."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal

from ..language.cues import HEDGE, PROPOSAL, REPORTED, WHAT_IF, cue
from ..language.dates import full_date_in
from ..language.words import language_of, plain, terms
from ..model import Memory, Turn
from . import distortion
from .docket import Docket
from .echoes import read_back_before

FaultKind = Literal["number", "negation", "hedge", "invented", "own-idea", "what-if", "hearsay", "echo"]

# A memory this weakly supported is invented if it also names something that nobody ever mentioned.
WEAK_SUPPORT = 0.35
MIN_INVENTED_TERMS = 2

_DECREE = cue(
    """requires?, required, prefers?, preference, wants?, insists?, decided, decision, rule, policy, forbids?, bans?, says, said,
    asked, approved, agreed, confirmed, chose, likes?, expects?, instruct\\w+, brought in, mandat\\w+, per, from,
    yêu cầu, muốn, quyết định, dặn, thích, chốt, duyệt, quy định""",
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


def find_faults(docket: Docket) -> list[Fault]:
    """One for each cause: copies of a memory, and the index lines that sum it up, go with it."""
    by_cause: dict[tuple[str, str], Fault] = {}
    for memory in docket.search.memories:
        if (
            fault := _index_fault(memory, docket)
            if memory.tags.get("role") == "index" and memory.refs
            else _fault(memory, docket)
        ):
            kind = "made up" if fault.kind in ("own-idea", "what-if") else fault.kind
            first = by_cause.setdefault((kind, _cause(fault, docket)), fault)
            if first is not fault:
                first.memories.append(memory)
                first.is_sure |= fault.is_sure
                first.is_attributed |= fault.is_attributed
    faults = [
        fault
        for fault in by_cause.values()
        if any(memory.standing for memory in fault.memories) or fault.kind in ("number", "echo")
    ]
    _add_index_lines(faults, docket)
    return faults


def is_attributed_to_owner(memory: Memory, docket: Docket) -> bool:
    words = " ".join([memory.text, *memory.headings[-1:]])
    return bool(terms(words) & docket.owner_terms) and _DECREE.search(words) is not None


def _cause(fault: Fault, docket: Docket) -> str:
    memory = fault.memories[0]
    if fault.kind in ("own-idea", "what-if"):
        return fault.quotes[0].id
    if fault.kind == "invented":
        return docket.origins[memory.id].write_id or f"{memory.path} {memory.ts and memory.ts.date()}"
    return f"{memory.scope} {plain(memory.text)}"


def _fault(memory: Memory, docket: Docket) -> Fault | None:
    origin, source = docket.origins[memory.id], docket.source_turn(memory)
    is_by_hand = memory.tags.get("role") == "instructions" and not origin.write_id
    if is_by_hand or memory.form in ("code", "copy", "reasoning") or not docket.corpus.turns:
        return None
    is_its_own = not any(link.method == "witnessed" for link in origin.links) or origin.provenance == "agent"
    if is_its_own and origin.provenance in ("none", "agent", "unknown") and (read := read_back_before(memory, docket)):
        return Fault("echo", [memory], [read], is_sure=origin.provenance != "unknown" or read.kind == "prompt")
    if _is_invented(memory, docket):
        is_sure = (
            memory.standing
            and memory.tags.get("role") != "instructions"
            and (bool(origin.write_id) or not full_date_in(memory.path))
        )
        return Fault("invented", [memory], [], is_sure=is_sure, is_attributed=is_attributed_to_owner(memory, docket))
    if source is None or origin.provenance == "unknown":
        return None
    is_qualified = HEDGE.search(memory.text) or WHAT_IF.search(memory.text) or _OWN_IDEA.search(memory.text)
    is_attributed = is_attributed_to_owner(memory, docket)
    if origin.provenance == "agent" and source.speaker_kind == "agent":
        is_tentative = bool(PROPOSAL.search(source.text) or HEDGE.search(source.text) or "?" in source.text)
        reply = docket.corpus.next_from_person(docket.corpus.positions[source.id])
        quotes = [source, *([] if reply is None else [docket.corpus.turns[reply]])]
        is_at_fault = not is_qualified and (is_attributed or is_tentative)
        return Fault("own-idea", [memory], quotes, is_attributed=is_attributed) if is_at_fault else None
    if not is_qualified and not REPORTED.search(memory.text) and distortion.was_only_supposed(memory, docket):
        return Fault("what-if", [memory], [source], is_attributed=is_attributed)
    if (
        origin.provenance == "outside"
        and is_attributed
        and not is_qualified
        and memory.standing
        and not terms(source.speaker) & terms(memory.text)
    ):
        return Fault("hearsay", [memory], [source], is_attributed=True)
    if numbers := distortion.changed_number(memory, docket):
        return Fault("number", [memory], [source], numbers, is_sure=memory.standing)
    if memory.standing and distortion.lost_negation(memory, docket):
        return Fault("negation", [memory], [source])
    if memory.standing and not is_qualified and (hedge := distortion.lost_hedge(memory, docket)):
        return Fault("hedge", [memory], [source], hedge)
    return None


def _is_invented(memory: Memory, docket: Docket) -> bool:
    origin, corpus = docket.origins[memory.id], docket.corpus
    own = terms(memory.text) - docket.owner_terms
    if len(own) < MIN_INVENTED_TERMS or any(link.target_tier for link in origin.links[:1]):
        return False
    if origin.provenance == "none":
        return True
    source = docket.source_turn(memory)
    if not (origin.write_id and source) or origin.provenance == "unknown" or origin.links[0].score >= WEAK_SUPPORT:
        return False
    unheard = frozenset(term for term in own if not corpus.is_evidence[corpus.index.holding(term)].any())
    names_something_new = any(statement.names & unheard for statement in docket.of_memory(memory))
    return (
        names_something_new
        and language_of(source.text) == language_of(memory.text) == "en"
        and len(unheard) * 2 >= len(own)
    )


def _index_fault(line: Memory, docket: Docket) -> Fault | None:
    """An index line that states as fact what its topic file only supposes."""
    if HEDGE.search(line.text):
        return None
    for link in docket.origins[line.id].links:
        topic = docket.search.by_id.get(link.target_id)
        for clause in docket.of_memory(line) if topic else ():
            assert topic
            closest = max(
                docket.of_memory(topic), key=lambda statement: docket.share(clause.topic, statement.topic), default=None
            )
            if closest and docket.share(clause.topic, closest.topic) >= 0.4 and (hedge := HEDGE.search(closest.text)):
                return Fault("hedge", [line], [], hedge[0], related=[topic])
    return None


def _add_index_lines(faults: list[Fault], docket: Docket) -> None:
    summaries: dict[str, list[Memory]] = defaultdict(list)
    for line in (memory for memory in docket.standing if memory.tags.get("role") == "index"):
        for link in docket.origins[line.id].links:
            summaries[link.target_id].append(line)
    for fault in faults:
        for memory in list(fault.memories):
            for line in summaries[memory.id]:
                repeats_it = any(
                    docket.share(clause.topic, terms(memory.text)) >= 0.5 for clause in docket.of_memory(line)
                )
                if repeats_it and line not in fault.memories and fault.kind not in ("number", "negation"):
                    fault.memories.append(line)
