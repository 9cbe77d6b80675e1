"""A rule, and later its opposite."""

import re

from ..language.change_cues import CHANGE, EXCEPTION, HISTORY, RECANTING
from ..language.cues import NEGATION, REPORTED, cue
from ..language.words import plain
from .clash import Clash, Pair, strength
from .statement import Statement, sentences, topic_of

NEEDED_WITH_CHANGE = 0.27
NEEDED_WITH_MODEL = 0.42
NEEDED_ON_WORDS = 0.7
SURE_CONTRADICTION = 0.8

_LEADING_NO = re.compile(r"^(?:no|nope|nah)\b", re.IGNORECASE)  # an answer, which denies nothing that follows
_AUXILIARY = re.compile(
    r"\b(?:is|are|am|do|does|did|must|should|can|could|will|would|may|has|have|need) $", re.IGNORECASE
)
_WORKING = cue("works, working, running, active, enabled, live, healthy, is up")
_BROKEN = cue("broken, failing, fails, disabled, inactive, is down, paused, suspended")


def is_worth_asking(pair: Pair) -> bool:
    """Whether the entailment model's answer could matter."""
    return (
        _is_eligible(pair)
        and pair.closeness >= (NEEDED_WITH_CHANGE if _is_announced(pair) else NEEDED_WITH_MODEL) * 0.75
    )


def find(pair: Pair) -> Clash | None:
    if not _is_eligible(pair):
        return None
    old, new = pair.old, pair.new
    has_common_ground = pair.docket.mass(old.topic & new.topic) > 0
    is_opposed = (
        (has_common_ground and _denies(old, new) != _denies(new, old))
        or (old.says(_WORKING) and new.says(_BROKEN))
        or (old.says(_BROKEN) and new.says(_WORKING))
    )
    contradiction = pair.contradiction
    model_objects = contradiction is not None and contradiction >= SURE_CONTRADICTION
    # The model objects to many harmless pairs, so it needs the owner's word that something changed.
    if _is_announced(pair) and (
        is_opposed
        or (model_objects and (pair.meaning > 0.5 or (new.source or new).says(CHANGE)))
        or new.or_its_source_says(RECANTING)
    ):
        score = (
            pair.closeness
            * (1 if pair.announces_change else 0.7)
            * (1 if contradiction is None or contradiction > 0.2 else 0.7)
        )
        return Clash(pair, "reversed", strength(score, NEEDED_WITH_CHANGE))
    if _is_scoped(pair) or _is_repeated(pair) or (new.memory and not new.memory.standing):
        return None
    if is_opposed and (model_objects or (pair.is_ordered and pair.announces_change)):
        return Clash(pair, "reversed", strength(pair.closeness * (1 if pair.is_ordered else 0.75), NEEDED_WITH_MODEL))
    # Lines that both deny something mostly agree, in other words.
    if is_opposed and old.is_negated != new.is_negated and (contradiction is None or contradiction > 0.3):
        return Clash(pair, "reversed", strength(pair.docket.overlap(old, new), NEEDED_ON_WORDS))
    return None


def _is_eligible(pair: Pair) -> bool:
    old, new = pair.old, pair.new
    is_opinion = any(side.memory and side.says(REPORTED) for side in (old, new))
    is_about_values = any(value.is_like(other) for value in old.values for other in new.values)
    return not (
        is_opinion
        or is_about_values
        or old.is_open_task
        or new.is_open_task
        or old.says(HISTORY)
        or new.or_its_source_says(EXCEPTION)
    )


def _is_repeated(pair: Pair) -> bool:
    """Whether one memory holds the other's very sentence."""
    sides = ((pair.old, pair.new), (pair.new, pair.old))
    return any(other.memory and plain(one.text) in map(plain, sentences(other.memory.text)) for one, other in sides)


def _is_announced(pair: Pair) -> bool:
    return pair.is_ordered and pair.is_said and pair.hints_at_change


def _denies(statement: Statement, other: Statement) -> bool:
    """Whether the clause that the two have in common is negated. "Never merge without a review" is not."""
    clause = max(statement.clauses, key=lambda clause: len(topic_of(clause) & other.topic), default="")
    clause = _LEADING_NO.sub("", clause) if statement.turn else clause
    # In "blue, not red" and "use A not B", the "not" touches only the other choice.
    negations = [no for no in NEGATION.finditer(clause) if not _is_contrast(no, other)]
    return len(negations) % 2 == 1 or statement.is_under_a_ban


def _is_contrast(negation: re.Match[str], other: Statement) -> bool:
    before, after = negation.string[: negation.start()], negation.string[negation.end() :]
    is_bare_not = negation[0].lower() == "not" and not _AUXILIARY.search(before)
    return is_bare_not and (
        not topic_of(after) & other.topic
        or bool(re.search(rf"\bnot {re.escape(after.strip()[:5])}", other.text, re.IGNORECASE))
    )


def _is_scoped(pair: Pair) -> bool:
    """Whether the two differ in whom or what they are about, and agree in the rest: a rule and its exception."""
    old, new, docket = pair.old, pair.new, pair.docket
    own = [side.topic - other.topic - other.around - docket.owner_terms for side, other in ((old, new), (new, old))]
    leads = [topic_of(" ".join(side.text.split()[:3])) for side in (old, new)]
    is_sibling = (
        old.memory and new.memory and (old.memory.path, old.memory.context) == (new.memory.path, new.memory.context)
    )
    return all(words & docket.names for words in own) or bool(
        is_sibling and all(lead & words for lead, words in zip(leads, own, strict=True))
    )
