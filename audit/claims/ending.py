"""Something that a claim relies on is gone: a tool after a migration, a customer who left, a habit called off."""

import re

from ..language.change_cues import ENDED, EXCEPTION, HISTORY, IS_GONE, LEFT_BEHIND, TOWARDS
from ..language.cues import HEDGE, NEGATION
from ..language.words import language_of, terms
from .clash import Clash, Pair, strength
from .docket import Docket
from .statement import Statement, topic_of

# The share of what ended that the old claim must name.
NEEDED_SHARE = 0.6
MAX_ANNOUNCEMENT_TERMS = 12

_NO_OBJECT = re.compile(
    r"\s*(?:$|[.!]|(?:it|that|this|them|us|on|in|at|for|from|by|and|over|during|last|after|as|to|rồi|luôn)\b|了)", re.I
)
_CONDITION = re.compile(r"\b(?:when|whenever|once|after|before|never|don'?t|not|khi|đừng)\b|别|不要", re.IGNORECASE)
_IF = re.compile(r"\b(?:if|unless|nếu)\b|如果", re.IGNORECASE)
_MODAL = re.compile(r"\b(?:may|must|could|should|would|will) (?:have|be)\b", re.IGNORECASE)
_ACCOMPLISHED = re.compile(r"\w{3}ed\b|\b(?:gone|dead|left|no longer|replaces|shut)\b|[^\x00-\x7f→—–]", re.IGNORECASE)
_DAY_WORDS = re.compile(r"\b\w+days?\b", re.IGNORECASE)


def find(pair: Pair) -> Clash | None:
    old, new, docket = pair.old, pair.new, pair.docket
    if (
        old.is_ticked
        or old.says(ENDED)
        or old.says(HISTORY)
        or old.says(LEFT_BEHIND)
        or new.says(EXCEPTION)
        or new.is_open_task
    ):
        return None
    is_an_order = new.memory and not pair.is_ordered and not _ACCOMPLISHED.search(new.text)
    has_moved_too = new.says(LEFT_BEHIND) and any(value.equals(other) for value in old.values for other in new.values)
    if is_an_order or has_moved_too:
        return None
    best = max(((_reliance(pair, ended), words) for ended, words in ended_things(new, docket)), default=None)
    if not best or not best[0]:
        return None
    is_by_name = bool(topic_of(best[1]) & old.topic & docket.names)
    return Clash(pair, "ended", strength(best[0], NEEDED_SHARE), " ".join(best[1].split()), is_by_name)


def ended_things(statement: Statement, docket: Docket) -> list[tuple[frozenset[str], str]]:
    """The terms of each thing that a statement says has ended, with the words for it."""
    phrases: list[str] = []
    if _IF.search(statement.text):
        return []
    for at, clause in enumerate(statement.clauses):
        if left := LEFT_BEHIND.search(clause):
            phrases.append(TOWARDS.split(clause[left.end() :])[0])
        elif (
            (ended := ENDED.search(clause))
            and not _CONDITION.search(clause, 0, ended.start())
            and not HEDGE.search(clause)
            and not _MODAL.search(clause, 0, ended.start())
        ):
            before, after = clause[: ended.start() + max(ended[0].find("'s"), 0)], clause[ended.end() :]
            has_object = not IS_GONE.match(ended[0]) and not _NO_OBJECT.match(after) and _terms_with_days(after)
            if has_object:
                phrases.append(f"{before} {after}" if NEGATION.match(ended[0]) else after)
            else:
                phrases.append(before if docket.mass(topic_of(before)) or not at else statement.clauses[at - 1])
    parts = [part.strip(" .") for phrase in phrases for part in re.split(r" and | và |和", phrase)]
    return [(ended, part) for part in parts if (ended := _terms_with_days(part))]


def _terms_with_days(phrase: str) -> frozenset[str]:
    """A weekday is a value elsewhere, but "the Friday report" is named by it."""
    return topic_of(phrase) | terms(" ".join(_DAY_WORDS.findall(phrase)))


def _reliance(pair: Pair, ended: frozenset[str]) -> float:
    old, docket = pair.old, pair.docket
    own = terms(old.text)
    named = own | old.around | (terms(old.source.text) if old.source and pair.is_said else frozenset())
    if not docket.mass(ended & own) and language_of(old.text) == language_of(pair.new.text):
        return 0.0
    share = docket.share(ended, named)
    names = (ended & docket.names) - docket.owner_terms
    if not pair.is_said and (
        len(pair.new.topic) > MAX_ANNOUNCEMENT_TERMS or len(old.topic) < 2 or not (old.is_curated or names)
    ):
        return 0.0
    if names and names <= own and (pair.is_said or old.is_curated or share > 0.9):
        share = max(share, (1 + docket.share(names, own) * docket.mass(names) / docket.mass(ended)) / 2)
    elif len(ended & named) == 1 or not pair.is_said:
        share *= min(0.45 + pair.closeness, 1)  # one ordinary word is shared by chance too easily
    if not pair.is_said and (
        pair.new.memory and not pair.new.memory.standing and not old.is_curated or docket.is_commonplace(ended)
    ):
        share *= 0.55
    if old.is_negated and pair.new.memory:
        share /= 2  # a ban agrees with an ending
    return share
