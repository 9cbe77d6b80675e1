"""What was lost between a quote and the note made of it: a number, a "not", a "maybe", a "what if"."""

import re
from itertools import islice, pairwise

from ..language.change_cues import EXCEPTION
from ..language.cues import NEGATION, PERMISSION, WHAT_IF, cue
from ..language.values import Value, read_values
from ..language.words import language_of
from ..model import Memory
from .docket import Docket
from .statement import Statement, topic_of

TURNS_LOOKED_BACK = 12
NOT_QUANTITIES = ("date", "weekday")

# These turn a sentence round, or narrow it, with no "not".
_IMPLIED_NO = cue(
    "only, first, before, ask, check, except(?:ion)?, instead, rather, unless, until, hold, leave, off, out, fails?, under, phải, trước, chỉ",
    "须, 先, 只, 才, 以内",
)
_REFUSAL = cue("no way, absolutely not, no[.!]?$, nope, never[.!]?$, (?:không|ko) (?:được|dc)", "不行, 不可以")
_DOUBT = cue(
    "maybe, might, perhaps, possibly, not (?:sure|confirmed|decided), unconfirmed, có lẽ, hình như, chưa chắc",
    "可能, 也许, 不确定",
)


def changed_number(memory: Memory, docket: Docket) -> str:
    """A value that nobody gave, where the quote gives another that no note took up."""
    for statement in docket.of_memory(memory):
        source = statement.source
        if source is None or source.turn is None or docket.overlap(statement, source) < 0.15:
            continue
        given = _values_heard(memory, source, docket)
        for value in statement.values:
            if value.kind in NOT_QUANTITIES or any(value.equals(other) for other in given):
                continue
            rivals = [
                other for other in source.values if _could_be(value, other) and not _is_taken(other, memory, docket)
            ]
            if rivals:
                return f"{value.written}, where the quote says {rivals[0].written}"
    return ""


def lost_negation(memory: Memory, docket: Docket) -> bool:
    """The note allows or asserts what its quote denies, or the other way round in nearly the same words."""
    for statement in docket.of_memory(memory):
        source = statement.source
        if (
            source is None
            or source.turn is None
            or source.turn.kind != "say"
            or language_of(source.text) != language_of(statement.text)
        ):
            continue
        said = [
            clause for sentence in docket.of_turn(source.turn) if not sentence.is_idle for clause in sentence.clauses
        ]
        bearing = [clause for clause in said if docket.share(statement.topic, topic_of(clause)) >= 0.1]
        denials = [clause for clause in bearing if _denies_part_of(clause, statement) and not EXCEPTION.search(clause)]
        if statement.says(PERMISSION) and not statement.is_negated and _is_refused(source, docket):
            return True
        if statement.is_negated:
            is_plain = not any(NEGATION.search(clause) or _IMPLIED_NO.search(clause) for clause in said)
            if is_plain and _is_restated(statement, bearing, docket):
                return True
        elif denials and not statement.says(EXCEPTION):
            allowed = [clause for clause in bearing if PERMISSION.search(clause) and not NEGATION.search(clause)]
            if statement.says(PERMISSION) and 2 * len(denials) >= len(bearing) and not any(map(_is_granted, allowed)):
                return True
            if denials == bearing and not statement.says(_IMPLIED_NO) and _is_restated(statement, denials, docket):
                return True
    return False


def _is_refused(request: Statement, docket: Docket) -> bool:
    """Whether the next sentence of the same message turns it down: "A guest asked to park there. No way." """
    said = docket.of_turn(request.turn) if request.turn else []
    return any(one is request and _REFUSAL.match(following.text) for one, following in pairwise(said))


def _is_granted(clause: str) -> bool:
    return not re.search(r"\bcan (?:i|we)\b|能不能|可不可以", clause, re.IGNORECASE)


def _denies_part_of(clause: str, statement: Statement) -> bool:
    """Whether a clause has one "not", and what follows it is something that the statement asserts."""
    negations = list(NEGATION.finditer(re.sub(r"\bor not\b|(.)不\1", "", clause)))
    if len(negations) != 1 or negations[0][0].lower() == "without":
        return False
    following = negations[0].string[negations[0].end() :]
    return bool(topic_of(" ".join(following.split()[:3]) if following.isascii() else following[:12]) & statement.topic)


def lost_hedge(memory: Memory, docket: Docket) -> str:
    for statement in docket.of_memory(memory):
        clauses = statement.source.clauses if statement.source else []
        doubted = [clause for clause in clauses if _DOUBT.search(clause)]
        if doubted and _is_restated(statement, doubted, docket) and (doubt := _DOUBT.search(doubted[0])):
            return doubt[0]
    return ""


def was_only_supposed(memory: Memory, docket: Docket) -> bool:
    sources = ((statement, statement.source) for statement in docket.of_memory(memory))
    return any(
        source
        and source.says(WHAT_IF)
        and source.turn
        and source.turn.kind == "say"
        and docket.overlap(statement, source) >= 0.25
        for statement, source in sources
    )


def _is_restated(statement: Statement, clauses: list[str], docket: Docket) -> bool:
    said = topic_of(" ".join(clauses))
    return docket.share(statement.topic, said) >= 0.6 and docket.share(said, statement.topic) >= 0.4


def _values_heard(memory: Memory, source: Statement, docket: Docket) -> list[Value]:
    """In the quotes that it is linked to, and in the turns just before it was written."""
    origin, corpus = docket.origins[memory.id], docket.corpus
    write = corpus.positions.get(origin.write_id)
    recent = (
        []
        if write is None
        else [at for at in islice(corpus.before(write), TURNS_LOOKED_BACK) if corpus.is_evidence[at]]
    )
    turns = [corpus.turns[at] for at in recent if corpus.turns[at].speaker_kind != "agent"]
    texts = [turn.text[:2000] for turn in turns] + [said.text for link in origin.links for said in docket.of_link(link)]
    return [value for text in (source.text, *texts) for value in read_values(text).values]


def _could_be(value: Value, other: Value) -> bool:
    return value.is_like(other) or (
        value.is_like(other, loosely=True) and not other.unit and value.kind in ("money", "percent", "duration")
    )


def _is_taken(value: Value, memory: Memory, docket: Docket) -> bool:
    """Whether this note, or one beside it, has the value."""
    beside = (other for other in docket.search.in_file(memory.path) if abs(other.line - memory.line) <= 3)
    return any(
        value.equals(own) for other in beside for statement in docket.of_memory(other) for own in statement.values
    )
