"""Memories that the transcripts of their time do not back, or back with another number or the opposite."""

from collections.abc import Iterator

from ..claims.grounding import Fault
from ..language.plurals import counted
from ..model import Finding
from .contract import FAULTS, Case, Check
from .wording import ids, quoted

ADVICE = {
    "invented": "Retract it, or confirm with the owner that it is true.",
    "own-idea": "Check it, then retract it or mark it as the agent's own guess.",
    "what-if": "Retract it, or correct it to say that it was only a question.",
}


def _run(case: Case) -> Iterator[Finding]:
    for fault in case.faults:
        if cause := _cause(fault):
            others = len(fault.memories) - 1
            also = f" (with {counted(others, 'more line', 'more lines')})" if others else ""
            yield Finding(
                rule=CHECK.id,
                severity=case.severity(fault.memories, is_sure=fault.kind != "invented") if fault.is_sure else "low",
                message=f"{quoted(fault.memories[0].text)}{also} {cause}.",
                advice=ADVICE.get(fault.kind, "Correct it to what was said."),
                memory_ids=ids(fault.memories),
                related_ids=ids(fault.related),
                quote_ids=[quote.id for quote in fault.quotes],
                score=0.5 if fault.kind == "invented" else 0.7,
                detail=fault.kind,
            )


def _cause(fault: Fault) -> str | None:
    if fault.is_attributed and fault.kind in ("own-idea", "what-if"):
        return None  # misattributed
    return {
        "number": f"has {fault.detail}",
        "negation": "says the opposite of its quote",
        "hedge": f"is stated as fact, but its source says {quoted(fault.detail)}",
        "invented": "was said by nobody in the conversation that it dates from",
        "own-idea": "is stated as fact, but was only the agent's guess or idea",
        "what-if": "is stated as fact, but was only a what-if",
    }.get(fault.kind)


CHECK = Check(
    "unsupported",
    "the transcripts of its time do not back it, or back another number or the opposite",
    _run,
    sieves=(FAULTS,),
)
