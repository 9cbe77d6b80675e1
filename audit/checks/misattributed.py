"""Memories filed as the owner's word or rule, which the owner never gave."""

from collections.abc import Iterator

from ..model import Finding
from .contract import Case, Check
from .wording import ids, quoted

CAUSES = {
    "own-idea": "only the agent said it, and the owner did not agree",
    "what-if": "the owner only asked what if",
    "hearsay": "it came from {speaker}",
}


def _run(case: Case) -> Iterator[Finding]:
    for fault in case.faults:
        if fault.is_attributed and fault.kind in CAUSES:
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


CHECK = Check("misattributed", "filed as the owner's word or rule, but only the agent or someone else said it", _run)
