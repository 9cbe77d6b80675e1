"""One thing, two values: "Port: 8410" and "Port: 9020"."""

import re
from itertools import pairwise, product

from ..language.change_cues import CHANGE, EXCEPTION, HISTORY
from ..language.standing import EVENT
from ..language.values import Value, read_values
from ..language.words import language_of
from ..text import lexicon
from .attributes import attribute_of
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
MAX_RATIO = 10
MAX_KEY_TERMS = 2
MAX_KEY_DIFFERENCE = 6
LAST_HOUR = 24
SAME_ATTRIBUTE = 0.82
SAME_MATTER_MEANING, OTHER_MATTER_MEANING = 0.55, 0.4
SAME_WORDS = 0.7

_LIMIT = lexicon.cue("value.limit")
_CODE = re.compile(
    r"(?<![\w.@/-])[a-z][\w-]*+(?:\.[a-z][\w-]*+){2,}+|(?<![A-Za-z\d-])[A-Za-z][A-Za-z-]*+\d++(?![A-Za-z])"
)
_DOES = re.compile(r"\w+ \w+s\b")
_ADDRESS = re.compile(r"\b[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+")
_BACK_THEN = lexicon.cue("value.back_then")
_JUST_NOW = lexicon.cue("value.just_now")
_HANDOVER = lexicon.cue("value.handover")
_ONLY = lexicon.cue("value.only")
_KEYED = re.compile(r"([^:：|]{2,30})[:：] ?(.{1,60})$")
_REPLACED = re.compile(
    r"\b(?:not|instead of|was|from|rather than|than|chứ không|thay vì)\b[^,.;]{0,16}|不是.{0,8}|(?<!\S)\S+ was wrong",
    re.IGNORECASE,
)


def find(pair: Pair) -> Clash | None:
    if not _could_differ(pair):
        return None
    if any(side.is_open_task or side.is_opinion or side.is_measurement for side in (pair.old, pair.new)):
        return None
    if pair.new.says(EXCEPTION) or any(map(EXCEPTION.search, pair.old.clauses[:1])):
        return None
    is_report = pair.new.turn is not None and (pair.new.says(EVENT) or pair.new.says(_JUST_NOW))
    if (pair.new_is_logged or is_report) and not _is_meant_to_hold(pair):
        return None  # a reading, true at its time
    if _values_differ(pair) or _words_differ(pair.old, pair.new) or _codes_differ(pair):
        if _has_other_subject(pair):
            return None
    elif not _names_differ(pair):
        return None
    if not (pair.words or _names_the_old_value(pair) or pair.meaning > SAME_MATTER_MEANING):
        return None  # to the embeddings, any two weekdays or prices are alike
    if pair.new.memory and 0 < pair.meaning < OTHER_MATTER_MEANING and not _names_the_old_value(pair):
        return None
    score = pair.closeness + NAMED_VALUE_BONUS * _names_the_old_value(pair) + SAME_UNIT_BONUS * _counts_alike(pair)
    if _is_same_attribute(pair.old, pair.new):
        score = max(score, SAME_ATTRIBUTE)  # its words are common, and weigh little beside the two values
    return Clash(pair, "value", strength(score, _needed(pair)))


def _is_meant_to_hold(pair: Pair) -> bool:
    """Whether the new value is given as a change, or as a limit where the old was one too."""
    is_limit_again = pair.is_ordered and pair.old.says(_LIMIT) and pair.new.says(_LIMIT) and _shares_a_unit(pair)
    return pair.new.hints_at_change or is_limit_again


def _is_restated(pair: Pair) -> bool:
    """Whether the owner gives the one time, length, price or share of a thing anew, with no word of change."""
    old, new = pair.old.values, pair.new.values
    is_one_each = len(old) == len(new) == 1 and old[0].kind == new[0].kind in ("clock", "money", "percent", "duration")
    return is_one_each and pair.is_owners and _has_common_word(pair.shared, pair)


def _shares_a_unit(pair: Pair) -> bool:
    return any(value.is_like(other) for value in pair.old.values for other in pair.new.values)


def _codes_differ(pair: Pair) -> bool:
    """One room, stall or host for another: B14, and later C3."""
    needed = NEEDED_UNANNOUNCED if pair.new.hints_at_change else SAME_WORDS
    if not (pair.is_owners and pair.is_ordered and pair.words >= needed):
        return False
    old, new = ({code.lower() for code in _CODE.findall(side.text)} for side in (pair.old, pair.new))
    return len(old) == len(new - old) == 1


def _could_differ(pair: Pair) -> bool:
    """A quick look, which most pairs fail."""
    old, new = pair.old, pair.new
    if "@" in old.text or attribute_of(old) or _CODE.search(old.text):
        return True
    return bool(old.values and new.values) or (new.turn is not None and (new.hints_at_change or new.says(_HANDOVER)))


def _needed(pair: Pair) -> float:
    old, new = pair.old, pair.new
    if pair.is_said:
        if pair.is_ordered and (_is_meant_to_hold(pair) or _counts_alike(pair) or _is_restated(pair)):
            return NEEDED_WITH_CHANGE if _is_meant_to_hold(pair) else NEEDED_WITH_CHANGE_NOTED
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
        if any(_is_said_of_it(value, rival, pair) for rival in fresh) and not _still_holds(value, rivals, pair):
            return True
    return False


def _is_said_of_it(value: Value, rival: Value, pair: Pair) -> bool:
    """In "butter is dear, so the big loaf is 5.20", the price is the loaf's, and not the butter croissant's."""
    old, new = pair.old, pair.new
    named = _topic_beside(rival, new)
    if len(named) < 2 or language_of(old.text) != language_of(new.text) or _names_the_old_value(pair):
        return True
    headings = topic_of(" ".join(old.memory.headings[-1:])) if old.memory else frozenset[str]()
    own = _topic_beside(value, old) if old.memory and old.memory.tags.get("role") == "index" else old.topic
    as_spoken = _topic_beside(value, old.source) if new.turn and old.source else frozenset[str]()
    return bool(named & (own | headings | as_spoken)) or (bool(value.unit) and value.unit == rival.unit)


def _topic_beside(value: Value, statement: Statement) -> frozenset[str]:
    """That of the clause in which the value stands."""
    clauses = (clause for clause in statement.clauses if value.is_among(read_values(clause).values))
    return topic_of(next(clauses, statement.text))


def _still_holds(value: Value, rivals: list[Value], pair: Pair) -> bool:
    """Whether the old value is restated, or is the date of something that happened."""
    if value.kind in ("duration", "weekday") and pair.old.says(_BACK_THEN):
        return True
    is_history = pair.old.says(HISTORY) or pair.old.says(EVENT) or pair.new.says(HISTORY)
    if value.kind == "date" and (is_history or not (pair.new.hints_at_change and pair.is_said)):
        return True
    is_only_one = sum(map(value.is_like, pair.old.values)) == 1
    is_named_to_be_changed = pair.new.turn is not None and _is_meant_to_hold(pair) and is_only_one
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
        is_meant = _names_the_old_value(pair) or (_has_common_word(pair.shared, pair) and _are_of_a_size(value, other))
        return value.kind != "number" or bool(value.unit) or (is_meant if pair.is_said else is_whole_value)
    if not value.is_like(other, loosely=True):
        return False
    if "clock" in (value.kind, other.kind) and max(value.readings | other.readings) > LAST_HOUR:
        return False
    counts_the_same = other.unit in old.topic or value.unit in new.topic or other.unit in _units_as_spoken(old)
    is_bare_in_speech = new.turn is not None and not other.unit and _are_of_a_size(value, other)
    return is_bare_in_speech or (counts_the_same and pair.is_said and value.kind == other.kind)


def _are_of_a_size(value: Value, other: Value) -> bool:
    """A ticket's number is no rival to a count."""
    return any(1 / MAX_RATIO < (one + 1) / (two + 1) < MAX_RATIO for one in value.readings for two in other.readings)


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
    if old.is_negated or not (new.turn and pair.is_ordered):
        return False
    names = pair.docket.names_among(old.topic | new.topic) - pair.docket.owner_terms
    brought = (new.topic & names) - old.topic
    if new.says(CHANGE) or new.says(_HANDOVER):
        left = (old.topic & names) - (topic_of(_REPLACED.sub("", new.text)))
        if left & new.around and len(old.topic & new.around) > 1 and brought - old.around:
            return True
    # "Ana has moved on, Rui does the glaze orders": the job stands in one clause with the new name.
    holder = _first_term(old.text)
    subjects = {clause: _first_term(clause) for clause in new.clauses}
    heirs = [clause for clause, first in subjects.items() if first - old.topic and _is_a_name(first, pair)]
    has_the_job = any(len((topic_of(clause) & old.topic) - names) > 1 for clause in filter(_DOES.match, heirs))
    return bool(holder) and holder in subjects.values() and has_the_job and new.hints_at_change


def _first_term(text: str) -> frozenset[str]:
    return topic_of(text.partition(" ")[0])


def _is_a_name(word: frozenset[str], pair: Pair) -> bool:
    """People type names in lower case, so a word that memory has never had may be one."""
    return bool(pair.docket.names_among(word)) or not any(map(pair.docket.search.index.count, word))


def _words_differ(old: Statement, new: Statement) -> bool:
    addresses = [set(_ADDRESS.findall(side.text) if "@" in side.text else ()) for side in (old, new)]
    if all(len(found) == 1 for found in addresses) and addresses[0] != addresses[1] and old.says(_ONLY):
        return True
    one, other = attribute_of(old), attribute_of(new)
    return bool(one and other and one.differs_in_words(other))


def _is_same_attribute(old: Statement, new: Statement) -> bool:
    attribute = attribute_of(old)
    return attribute is not None and attribute.is_sentence and _words_differ(old, new)


def _names_the_old_value(pair: Pair) -> bool:
    named = product(pair.old.values, (value for version in pair.new.versions for value in version.values))
    return pair.new.hints_at_change and any(
        old.equals(new) and (old.unit == new.unit or not (old.unit and new.unit)) for old, new in named
    )


def _has_other_subject(pair: Pair) -> bool:
    old, new = pair.old, pair.new
    differs_in_words = _words_differ(old, new)
    if not differs_in_words and _own_names(old, new, pair.docket) and _own_names(new, old, pair.docket):
        return True
    if not pair.new.announces_change and _are_two_kinds(old, new):
        return True
    if pair.new.hints_at_change:
        return False
    # Two lines that differ in one word and one value are a list: a morning job and an evening job.
    is_list = pair.are_siblings and old.topic - new.topic and new.topic - old.topic and not differs_in_words
    return bool(is_list) or _is_one_key_under_two_headings(pair)


def _are_two_kinds(old: Statement, new: Statement) -> bool:
    """They share one noun, and each puts its own word before it: access logs, and staging logs."""
    shared = old.topic & new.topic
    if len(shared) != 1 or language_of(old.text) != "en":
        return False
    kinds = [
        frozenset().union(
            *(topic_of(first) for first, second in pairwise(side.text.split()) if topic_of(second) & shared)
        )
        for side in (old, new)
    ]
    return all(kinds) and not (kinds[0] & new.original.topic or kinds[1] & (old.original.topic | old.around))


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
