"""Whether a memory claims to hold now, or only logs a moment, marks history, asks, or lists an option."""

import re

from ..model import Memory
from ..text import lexicon
from .cues import is_question
from .dates import date_mentions, full_date_in

RETIRED_STATUSES = ("superseded", "refuted", "contradicted", "archived", "retracted")
LASTING_TYPES = ("decision", "preference", "rule", "goal", "habit")
PASSING_TYPES = ("event", "context")
RULE_REACH = 50
LABEL_REACH = 40

REASON = re.compile(r"\W*why\W*:", re.IGNORECASE)  # the story behind a rule
_STAMP = re.compile(r"(?<!until )(?<!by )(?<!due )\b\d{4}-\d\d-\d\d\b|\b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{8}\b")
_STRUCK = re.compile(r"\W*~~")
_NOT_A_CLAIM = lexicon.cue("standing.not_a_claim")
_UNSETTLED_SECTION = lexicon.cue("standing.unsettled_section")
RULE = lexicon.cue("standing.rule")
EVENT = lexicon.cue("standing.event")


def is_aside(memory: Memory) -> bool:
    """Whether it asserts nothing at all: pasted text, struck-out history, a question or an option."""
    if memory.form in ("code", "copy", "reasoning") or memory.tags.get("role") == "archive":
        return True
    if memory.tags.get("status") in RETIRED_STATUSES or _STRUCK.match(memory.text) or is_question(memory.text):
        return True
    return _NOT_A_CLAIM.search(memory.text, 0, LABEL_REACH) is not None


def is_standing(memory: Memory) -> bool:
    text = memory.text
    if is_aside(memory) or REASON.match(text):
        return False
    if memory.tier == 2 or not memory.ts:
        is_dated_entry = memory.form != "record" and any(date.start < 3 for date in date_mentions(text[:24]))
        is_tracker_row = memory.tier == 1 and not memory.tags.get("role") and _STAMP.search(text)
        is_logged = (is_dated_entry or is_tracker_row) and not RULE.search(text, 0, RULE_REACH)
        return not is_logged and not _UNSETTLED_SECTION.search(memory.headings[-1] if memory.headings else "")
    if memory.tags.get("type") in LASTING_TYPES:
        return True
    if full_date_in(memory.path) or memory.tags.get("type") in PASSING_TYPES or _STAMP.search(text):
        return RULE.search(text, 0, RULE_REACH) is not None  # a diary is about its day, unless it lays down a rule
    return not EVENT.search(text) or RULE.search(text) is not None
