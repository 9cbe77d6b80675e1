"""A claim that a person corrected or retracted, and that has come back."""

from collections.abc import Iterator

from ..claims.statement import Statement
from ..language.words import language_of, plain
from ..model import Finding, Memory
from ..store.decisions import Correction
from .contract import Case, Check
from .wording import day, ids, quoted

# How much of each other's words, or how much meaning, make two texts one claim.
SAME_WORDS = 0.55
SAME_MEANING = 0.72
MAX_EMBEDDED = 500


def _run(case: Case) -> Iterator[Finding]:
    corrections = {plain(c.before): c for c in case.decisions.all_corrections if c.before}.values()
    vouched_for = {plain(correction.text) for correction in case.decisions.corrections.values() if correction.text}
    for correction in corrections:
        corrected = case.known.get(correction.memory_id)
        later = [
            memory
            for memory in case.memories
            if case.known[memory.id].changed > correction.entry.ts and plain(memory.text) not in vouched_for
            if corrected and memory.scope == corrected.memory.scope and memory.form not in ("code", "copy", "reasoning")
        ]
        if back := _restating(correction, later, case):
            verb = "corrected" if correction.text else "retracted"
            yield Finding(
                rule=CHECK.id,
                severity=case.severity(back),
                message=f"{quoted(correction.before or '')} was {verb} on {day(correction.entry.time)}, and is back as {quoted(back[0].text)}.",
                advice="Retract it again, and follow its trace to what keeps bringing it back.",
                memory_ids=ids(back),
                related_ids=[] if correction.memory_id in ids(back) else [correction.memory_id],
                score=0.85,
                detail=f"{correction.entry.seq} {[case.known[memory.id].version for memory in back]}",
                used_models=case.models.in_use,
            )


def _restating(correction: Correction, later: list[Memory], case: Case) -> list[Memory]:
    wrong, right = Statement(correction.before or "", None), Statement(correction.text or "", None)
    sharing = [(memory, Statement(memory.text[:600], None)) for memory in later]
    sharing = [
        (memory, claim)
        for memory, claim in sharing
        if claim.topic & wrong.topic or plain(claim.text) == plain(wrong.text)
    ]
    english = [
        claim.text for _, claim in sharing[:MAX_EMBEDDED] if language_of(claim.text) == language_of(wrong.text) == "en"
    ]
    vectors = case.models.embed([wrong.text, *english]) if english else None

    def is_same(claim: Statement) -> bool:
        meaning = float(vectors[claim.text] @ vectors[wrong.text]) if vectors and claim.text in vectors else 0
        is_close = case.docket.overlap(wrong, claim) >= SAME_WORDS or meaning >= SAME_MEANING
        return plain(claim.text) == plain(wrong.text) or (is_close and _repeats_the_mistake(claim, wrong, right))

    return [memory for memory, claim in sharing if is_same(claim)]


def _repeats_the_mistake(claim: Statement, wrong: Statement, right: Statement) -> bool:
    """A line on the same subject is a relapse only if it has what the correction took out, and not what it put in."""
    dropped = [value for value in wrong.values if not any(value.equals(other) for other in right.values)]
    brought = [value for value in right.values if not any(value.equals(other) for other in wrong.values)]
    if claim.is_negated != wrong.is_negated or any(value.equals(other) for value in brought for other in claim.values):
        return False
    if dropped:
        return any(value.equals(other) for value in dropped for other in claim.values)
    taken_out, put_in = wrong.topic - right.topic, right.topic - wrong.topic
    return wrong.is_negated != right.is_negated or len(claim.topic & taken_out) > len(claim.topic & put_in)


CHECK = Check("relapse", "a corrected claim that came back", _run)
