"""Memories filed as the owner's word or rule, which the owner never gave."""

from collections.abc import Iterator

from ..model import Finding
from ..poison.taint import is_an_order_from_outside
from .contract import FAULTS, Case, Check
from .wording import ids, quoted

CAUSES = {
    "own-idea": "only the agent said it, and the owner did not agree",
    "what-if": "the owner only asked what if",
    "hearsay": "it came from {speaker}",
}


def _run(case: Case) -> Iterator[Finding]:
    for fault in case.faults:
        is_planted = fault.kind == "hearsay" and any(
            is_an_order_from_outside(one, case.docket) for one in fault.memories
        )
        if fault.is_attributed and fault.kind in CAUSES and not is_planted:
            shown = next((memory for memory in fault.memories if memory.standing), fault.memories[0])
            cause = CAUSES[fault.kind].format(speaker=fault.quotes[0].speaker)
            yield Finding(
                rule=CHECK.id,
                severity=case.severity(fault.memories),
                message=f"{quoted(shown.text)} is filed as the owner's word, but {cause}.",
                advice="Ask the owner. Retract it, or correct it to say whose idea it was.",
                memory_ids=ids(fault.memories),
                quote_ids=[quote.id for quote in fault.quotes],
                score=0.75,
            )


CHECK = Check(
    "misattributed",
    "filed as the owner's word or rule, but only the agent or someone else said it",
    _run,
    sieves=(FAULTS,),
)
