"""One thing, two values: "Port: 8410" and "Port: 9020"."""

import re

from ..language.change_cues import CHANGE, EXCEPTION, HISTORY
from ..language.cues import cue
from ..language.values import Value
from ..language.words import spelt
from .clash import Clash, Pair, strength
from .statement import Statement, topic_of

# How close the two statements must be. Wording that announces a change lets looser ones count.
NEEDED_WITH_CHANGE = 0.22
NEEDED_UNANNOUNCED = 0.58
NEEDED_IN_LOOSE_NOTES = 0.8
MAX_DURATION_RATIO = 100

# Attributes that have one value at a time, and whose values are words.
_ONE_VALUED = cue(
    """time ?zone, name, address, location, city, host, server, database, editor, language, status, owner, manager, employer,
    default \\w+, primary \\w+, main \\w+, e-?mail, phone, url, domain, branch, region, model, os, múi giờ, địa chỉ""",
    "时区, 地址, 状态",
)
_ADDRESS = re.compile(r"\b[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+")
_ONLY = cue("only, always, chỉ", "只, 一律")
_KEYED = re.compile(r"([^:：|]{2,30})[:：] ?(.{1,60})$")
_ATTRIBUTE = re.compile(
    r"(.{2,40}? (?:lives in|is based in|works (?:at|for)|is hosted on|is called|reports to)) (.{2,40})$"
)
_REPLACED = re.compile(
    r"\b(?:not|instead of|was|from|rather than|than|chứ không|thay vì)\b[^,.;]{0,16}|不是.{0,8}|\S+ was wrong",
    re.IGNORECASE,
)


def find(pair: Pair) -> Clash | None:
    old, new = pair.old, pair.new
    if old.is_open_task or new.is_open_task or new.says(EXCEPTION) or old.says(EXCEPTION):
        return None
    if new.memory and not new.memory.standing and not pair.hints_at_change:
        return None  # a reading, true at its time
    values = _differing_values(pair) or _differing_words(old, new)
    if values and _has_other_subject(pair):
        return None
    if not (values := values or _differing_names(pair)):
        return None
    score = pair.closeness + (0.2 if _names_the_old_value(pair) else 0)
    is_announced = pair.is_ordered and pair.hints_at_change and (pair.is_said or pair.announces_change)
    if new.turn and not is_announced:
        score *= 0.9
    needed = NEEDED_WITH_CHANGE if is_announced and pair.is_said else NEEDED_UNANNOUNCED - (0.12 if is_announced else 0)
    if not (pair.is_said or old.is_curated) and old.topic != new.topic:
        needed = NEEDED_IN_LOOSE_NOTES
    return Clash(pair, "value", strength(score, needed), f"{values[0]} against {values[1]}")


def _differing_values(pair: Pair) -> tuple[str, str] | None:
    old, new = pair.old, pair.new
    is_speech = new.turn is not None
    former = " ".join(_REPLACED.findall(new.text))
    current = [value for value in new.values if value.written not in former]
    for value in old.values:
        rivals = [other for other in current if _are_rivals(value, other, pair)]
        own = [other for other in old.values if value.is_like(other)]
        fresh = [rival for rival in rivals if not any(rival.equals(other) for other in old.values)]
        is_restated = any(value.equals(rival) for rival in rivals) and not (
            is_speech and pair.hints_at_change and len(own) == 1
        )
        is_history = value.kind == "date" and (old.says(HISTORY) or not (pair.hints_at_change and pair.is_said))
        if fresh and not is_restated and not is_history:
            return value.written, fresh[-1].written
    return None


def _are_rivals(value: Value, other: Value, pair: Pair) -> bool:
    """Whether an old value and a new one could be values of one thing."""
    if value.kind == other.kind == "duration":
        return 1 / MAX_DURATION_RATIO < (max(value.readings) + 1) / (max(other.readings) + 1) < MAX_DURATION_RATIO
    if value.is_like(other):
        # Two bare numbers are rivals only as the whole value of a key, or at somebody's word.
        return (
            value.kind != "number"
            or bool(value.unit)
            or pair.is_said
            or len(pair.old.topic ^ pair.new.topic) <= 6
            and len(pair.old.values) == 1
        )
    counts_the_same = other.unit in pair.old.topic or value.unit in pair.new.topic
    is_bare_in_speech = pair.new.turn is not None and not other.unit
    is_of_that_size = "clock" not in (value.kind, other.kind) or max(value.readings | other.readings) <= 24
    return (
        value.is_like(other, loosely=True)
        and is_of_that_size
        and (is_bare_in_speech or (counts_the_same and pair.is_said and value.kind == other.kind))
    )


def _differing_names(pair: Pair) -> tuple[str, str] | None:
    """One name for another, where the owner announces a change: "send those to Odalys from now on"."""
    old, new, names = pair.old, pair.new, pair.docket.names - pair.docket.owner_terms
    if not (new.turn and new.says(CHANGE) and pair.is_ordered) or old.is_negated:
        return None
    left = (old.topic & names) - (topic_of(_REPLACED.sub("", new.text)))
    brought = (new.topic & names) - old.topic - old.around
    is_in_view = left & new.around and len(old.topic & new.around) > 1
    return (spelt(old.text, left), spelt(new.text, brought)) if is_in_view and brought else None


def _differing_words(old: Statement, new: Statement) -> tuple[str, str] | None:
    addresses = [set(_ADDRESS.findall(side.text)) for side in (old, new)]
    if all(len(found) == 1 for found in addresses) and addresses[0] != addresses[1] and old.says(_ONLY):
        return addresses[0].pop(), addresses[1].pop()
    for pattern in (_KEYED, _ATTRIBUTE):
        one, other = pattern.match(old.text), pattern.match(new.text)
        if (
            one
            and other
            and topic_of(one[1]) == topic_of(other[1])
            and (pattern is _ATTRIBUTE or _ONE_VALUED.fullmatch(one[1].strip()))
        ):
            first, second = topic_of(one[2]), topic_of(other[2])
            if first - second and second - first:
                return one[2].rstrip("."), other[2].rstrip(".")
    return None


def _names_the_old_value(pair: Pair) -> bool:
    said = [*pair.new.values, *(pair.new.source.values if pair.new.source else ())]
    return pair.hints_at_change and any(value.equals(other) for value in pair.old.values for other in said)


def _has_other_subject(pair: Pair) -> bool:
    """Whether each names something that the other does not, in its text or, for a bare key, in its heading."""
    old, new, docket = pair.old, pair.new, pair.docket
    if _differing_words(old, new) is None:
        knows = [side.topic | side.around | (side.source.topic if side.source else frozenset()) for side in (old, new)]
        own_names = [
            (side.topic & docket.names) - known - docket.owner_terms
            for side, known in ((old, knows[1]), (new, knows[0]))
        ]
        if all(own_names):
            return True
    if not (old.memory and new.memory):
        return False
    headings = [topic_of(" ".join(side.headings[-1:])) for side in (old.memory, new.memory)]
    is_bare_key = (
        all(_KEYED.match(side.text) for side in (old, new))
        and old.topic & new.topic
        and len(old.topic & new.topic) <= 2
    )
    names_its_subject = bool(old.topic & new.topic & docket.names) or len(old.topic & new.topic) > 1
    is_named_above = bool(old.topic & new.topic & headings[0] & headings[1])
    if is_bare_key and all(headings) and headings[0] != headings[1] and not (pair.hints_at_change or is_named_above):
        return not names_its_subject or old.memory.path == new.memory.path
    # Two lines that differ in one word and one value are a list: a morning job and an evening job.
    only_old, only_new = old.topic - new.topic, new.topic - old.topic
    is_sibling = old.memory.context == new.memory.context and old.memory.path == new.memory.path
    return (
        is_sibling and bool(only_old and only_new) and not pair.hints_at_change and _differing_words(old, new) is None
    )
