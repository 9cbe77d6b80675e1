"""Whether a later name, code or address stands in the place of an earlier one."""

import re

from ..language.change_cues import CHANGE
from ..text import lexicon
from .attributes import attribute_of
from .clash import Pair
from .rival_values import REPLACED
from .statement import Statement, topic_of

# How alike two statements must be for a code to be all that differs: with a word of change, and with none.
MOSTLY_SAME_WORDS, SAME_WORDS = 0.58, 0.7

CODE = re.compile(
    r"(?<![\w.@/-])[a-z][\w-]*+(?:\.[a-z][\w-]*+){2,}+|(?<![A-Za-z\d-])[A-Za-z][A-Za-z-]*+\d++(?![A-Za-z])"
)
_DOES = re.compile(r"\w+ \w+s\b")
_ADDRESS = re.compile(r"\b[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+")
HANDOVER = lexicon.cue("value.handover")
_ONLY = lexicon.cue("value.only")


def words_differ(old: Statement, new: Statement) -> bool:
    addresses = [set(_ADDRESS.findall(side.text) if "@" in side.text else ()) for side in (old, new)]
    if all(len(found) == 1 for found in addresses) and addresses[0] != addresses[1] and old.says(_ONLY):
        return True
    one, other = attribute_of(old), attribute_of(new)
    return bool(one and other and one.differs_in_words(other))


def codes_differ(pair: Pair) -> bool:
    """One room, stall or host for another: B14, and later C3."""
    needed = MOSTLY_SAME_WORDS if pair.new.hints_at_change else SAME_WORDS
    if not (pair.is_owners and pair.is_ordered and pair.words >= needed):
        return False
    old, new = ({code.lower() for code in CODE.findall(side.text)} for side in (pair.old, pair.new))
    return len(old) == len(new - old) == 1


def names_differ(pair: Pair) -> bool:
    """One name for another, where the owner announces a change: "send those to Odalys from now on"."""
    old, new = pair.old, pair.new
    if old.is_negated or not (new.turn and pair.is_ordered):
        return False
    names = pair.docket.names_among(old.topic | new.topic) - pair.docket.owner_terms
    brought = (new.topic & names) - old.topic
    if new.says(CHANGE) or new.says(HANDOVER):
        left = (old.topic & names) - (topic_of(REPLACED.sub("", new.text)))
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
