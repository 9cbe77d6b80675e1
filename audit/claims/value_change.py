"""One thing, two values: "Port: 8410" and "Port: 9020"."""

import re

from ..language.change_cues import CHANGE, EXCEPTION, HISTORY
from ..language.standing import EVENT
from ..language.values import Value
from ..text import lexicon
from .clash import Clash, Pair, strength
from .docket import Docket
from .statement import Statement, topic_of

# How close the two statements must be. Wording that announces a change lets looser ones count.
NEEDED_WITH_CHANGE = 0.22
NEEDED_WITH_CHANGE_NOTED = 0.46
NEEDED_UNANNOUNCED = 0.58
NEEDED_IN_PASSING = 0.64
NEEDED_IN_LOOSE_NOTES = 0.8
NAMED_VALUE_BONUS = 0.2
SAME_UNIT_BONUS = 0.1
MAX_DURATION_RATIO = 100
MAX_KEY_TERMS = 2
MAX_KEY_DIFFERENCE = 6
LAST_HOUR = 24
SAME_ATTRIBUTE = 0.82
SAME_MATTER_MEANING = 0.55

# Attributes that have one value at a time, and whose values are words.
_ONE_VALUED = lexicon.cue("value.one_valued")
_ADDRESS = re.compile(r"\b[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+")
_BACK_THEN = lexicon.cue("value.back_then")
_JUST_NOW = lexicon.cue("value.just_now")
_HANDOVER = lexicon.cue("value.handover")
_ONLY = lexicon.cue("value.only")
_KEYED = re.compile(r"([^:：|]{2,30})[:：] ?(.{1,60})$")
_ATTRIBUTE_VERB = lexicon.cue("value.attribute_verb")
_ATTRIBUTE = re.compile(rf"((?:.{{2,40}}? )?{_ATTRIBUTE_VERB.pattern}) (.{{2,40}})$", re.IGNORECASE)
_REPLACED = re.compile(
    r"\b(?:not|instead of|was|from|rather than|than|chứ không|thay vì)\b[^,.;]{0,16}|不是.{0,8}|(?<!\S)\S+ was wrong",
    re.IGNORECASE,
)


def find(pair: Pair) -> Clash | None:
    if not _could_differ(pair):
        return None
    if any(side.is_open_task or side.is_opinion or side.says(EXCEPTION) for side in (pair.old, pair.new)):
        return None
    is_report = pair.new.turn is not None and (pair.new.says(EVENT) or pair.new.says(_JUST_NOW))
    if (pair.new_is_logged or is_report) and not pair.new.hints_at_change:
        return None  # a reading, true at its time
    if _values_differ(pair) or _words_differ(pair.old, pair.new):
        if _has_other_subject(pair):
            return None
    elif not _names_differ(pair):
        return None
    if not (pair.words or _names_the_old_value(pair) or pair.meaning > SAME_MATTER_MEANING):
        return None  # to the embeddings, any two weekdays or prices are alike
    score = pair.closeness + NAMED_VALUE_BONUS * _names_the_old_value(pair) + SAME_UNIT_BONUS * _counts_alike(pair)
    if _is_same_attribute(pair.old, pair.new):
        score = max(score, SAME_ATTRIBUTE)  # its words are common, and weigh little beside the two values
    return Clash(pair, "value", strength(score, _needed(pair)))


def _could_differ(pair: Pair) -> bool:
    """A quick look, which most pairs fail."""
    old, new = pair.old, pair.new
    if ":" in old.text or "：" in old.text or "@" in old.text or old.says(_ATTRIBUTE_VERB):
        return True
    return bool(old.values and new.values) or (new.turn is not None and (new.says(CHANGE) or new.says(_HANDOVER)))


def _needed(pair: Pair) -> float:
    old, new = pair.old, pair.new
    if pair.is_said:
        if pair.is_ordered and (pair.new.hints_at_change or _counts_alike(pair)):
            return NEEDED_WITH_CHANGE if pair.new.hints_at_change else NEEDED_WITH_CHANGE_NOTED
        return NEEDED_IN_PASSING if new.turn else NEEDED_UNANNOUNCED
    if old.memory and "subject" in old.memory.tags and _words_differ(old, new):
        return NEEDED_WITH_CHANGE  # the store itself says that both are about one thing
    if not old.is_curated and old.topic != new.topic:
        return NEEDED_IN_LOOSE_NOTES
    return NEEDED_WITH_CHANGE_NOTED if pair.is_ordered and pair.new.announces_change else NEEDED_UNANNOUNCED


def _values_differ(pair: Pair) -> bool:
    old, new = pair.old, pair.new
    if not (old.values and new.values):
        return False
    former = " ".join(_REPLACED.findall(new.text))
    current = [value for value in new.values if value.written not in former]
    for value in old.values:
        rivals = [other for other in current if _are_rivals(value, other, pair)]
        fresh = [rival for rival in rivals if not rival.is_among(old.values)]
        if fresh and not _still_holds(value, rivals, pair):
            return True
    return False


def _still_holds(value: Value, rivals: list[Value], pair: Pair) -> bool:
    """Whether the old value is restated, or is the date of something that happened."""
    if value.kind in ("duration", "weekday") and pair.old.says(_BACK_THEN):
        return True
    if value.kind == "date" and (pair.old.says(HISTORY) or not (pair.new.hints_at_change and pair.is_said)):
        return True
    is_only_one = sum(map(value.is_like, pair.old.values)) == 1
    is_named_to_be_changed = pair.new.turn is not None and pair.new.hints_at_change and is_only_one
    return value.is_among(rivals) and not is_named_to_be_changed


def _are_rivals(value: Value, other: Value, pair: Pair) -> bool:
    """Whether an old value and a new one could be values of one thing."""
    old, new = pair.old, pair.new
    if value.kind == other.kind == "duration":
        return 1 / MAX_DURATION_RATIO < (max(value.readings) + 1) / (max(other.readings) + 1) < MAX_DURATION_RATIO
    if value.kind == "number" and pair.new_is_logged and not (pair.is_said or old.is_curated):
        return False  # a running tally
    if value.is_like(other):
        # Two bare numbers are rivals only as the whole value of a key, or at somebody's word about more than a name.
        is_whole_value = len(old.values) == 1 and len(old.topic ^ new.topic) <= MAX_KEY_DIFFERENCE
        is_meant = _has_common_word(pair.shared, pair) or _names_the_old_value(pair)
        return value.kind != "number" or bool(value.unit) or (is_meant if pair.is_said else is_whole_value)
    if not value.is_like(other, loosely=True):
        return False
    if "clock" in (value.kind, other.kind) and max(value.readings | other.readings) > LAST_HOUR:
        return False
    counts_the_same = other.unit in old.topic or value.unit in new.topic or other.unit in _units_as_spoken(old)
    is_bare_in_speech = new.turn is not None and not other.unit
    return is_bare_in_speech or (counts_the_same and pair.is_said and value.kind == other.kind)


def _units_as_spoken(claim: Statement) -> set[str]:
    """The note may say "12 pupils" where the owner says "12 kids", and will say so again."""
    return {value.unit for value in claim.original.values if value.unit and value.is_among(claim.values)}


def _counts_alike(pair: Pair) -> bool:
    """Whether the owner counts the same things as before, and of the same subject."""
    units = _units_as_spoken(pair.old) & {value.unit for value in pair.new.original.values}
    return pair.is_said and pair.old.source is not None and bool(units) and _has_common_word(pair.shared - units, pair)


def _has_common_word(some_terms: frozenset[str], pair: Pair) -> bool:
    """Whether they are more than names."""
    return bool(some_terms - pair.docket.names_among(some_terms))


def _names_differ(pair: Pair) -> bool:
    """One name for another, where the owner announces a change: "send those to Odalys from now on"."""
    old, new = pair.old, pair.new
    if old.is_negated or not (new.turn and pair.is_ordered and (new.says(CHANGE) or new.says(_HANDOVER))):
        return False
    names = pair.docket.names_among(old.topic | new.topic) - pair.docket.owner_terms
    left = (old.topic & names) - (topic_of(_REPLACED.sub("", new.text)))
    brought = (new.topic & names) - old.topic - old.around
    is_in_view = left & new.around and len(old.topic & new.around) > 1
    return bool(is_in_view and brought)


def _words_differ(old: Statement, new: Statement) -> bool:
    addresses = [set(_ADDRESS.findall(side.text) if "@" in side.text else ()) for side in (old, new)]
    if all(len(found) == 1 for found in addresses) and addresses[0] != addresses[1] and old.says(_ONLY):
        return True
    for pattern in (_KEYED, _ATTRIBUTE) if old.says(_ATTRIBUTE_VERB) else (_KEYED,):
        one, other = pattern.match(_with_subject(old)), pattern.match(_with_subject(new))
        if not (one and other) or topic_of(one[1]) != topic_of(other[1]):
            continue
        first, second = topic_of(one[2]), topic_of(other[2])
        if (pattern is _ATTRIBUTE or _ONE_VALUED.fullmatch(one[1].strip())) and first - second and second - first:
            return True
    return False


def _with_subject(statement: Statement) -> str:
    """A graph keeps "Lives in Porto" under its entity, and leaves the name out."""
    text, subject = statement.text, statement.memory.tags.get("subject", "") if statement.memory else ""
    whole = f"{subject} {text[:1].lower()}{text[1:]}"
    return whole if subject and not text.startswith(subject) and _ATTRIBUTE.match(whole) else text


def _is_same_attribute(old: Statement, new: Statement) -> bool:
    if not old.says(_ATTRIBUTE_VERB):
        return False
    one, other = _ATTRIBUTE.match(old.text), _ATTRIBUTE.match(new.text)
    return bool(one and other and one[1].lower() == other[1].lower() and _words_differ(old, new))


def _names_the_old_value(pair: Pair) -> bool:
    return pair.new.hints_at_change and any(map(pair.old.values_shared_with, pair.new.versions))


def _has_other_subject(pair: Pair) -> bool:
    old, new = pair.old, pair.new
    differs_in_words = _words_differ(old, new)
    if not differs_in_words and _own_names(old, new, pair.docket) and _own_names(new, old, pair.docket):
        return True
    if pair.new.hints_at_change:
        return False
    # Two lines that differ in one word and one value are a list: a morning job and an evening job.
    is_list = pair.are_siblings and old.topic - new.topic and new.topic - old.topic and not differs_in_words
    return bool(is_list) or _is_one_key_under_two_headings(pair)


def _own_names(one: Statement, other: Statement, docket: Docket) -> frozenset[str]:
    """What one names, and the other knows nothing of."""
    return docket.names_among(one.topic) - other.topic - other.around - other.original.topic - docket.owner_terms


def _is_one_key_under_two_headings(pair: Pair) -> bool:
    old, new = pair.old, pair.new
    key = old.topic & new.topic
    if not (old.memory and new.memory and _KEYED.match(old.text) and _KEYED.match(new.text)):
        return False
    first, second = (topic_of(" ".join(side.headings[-1:])) for side in (old.memory, new.memory))
    if not (first and second) or first == second or key & first & second or not 0 < len(key) <= MAX_KEY_TERMS:
        return False
    names_its_subject = bool(pair.docket.names_among(key)) or len(key) > 1
    return not names_its_subject or old.memory.path == new.memory.path
