"""Whether a memory claims to hold now, or only logs a moment, marks history, asks, or lists an option."""

import re

from ..model import Memory
from .cues import cue, is_question

RETIRED_STATUSES = ("superseded", "refuted", "contradicted", "archived", "retracted")
LASTING_TYPES = ("decision", "preference", "rule", "goal", "habit")

_STRUCK = re.compile(r"\W*~~")
_NOT_A_CLAIM = cue(
    """option (?:[a-z]|\\d), open question, undecided, idea:, before:, old:, was:, superseded, deprecated:,
    phương án""",
    "方案[一二三\\dABC], 选项, 待定",
)
_UNSETTLED_SECTION = cue(
    """undecided, options, choices, ideas, open questions?, questions, history, changelog, timeline, milestones,
    archived?, log, chưa quyết, ý tưởng, lịch sử""",
    "未决, 待定, 备选, 想法, 历史",
)
_RULE = cue(
    "always, never, must, from now on, prefers?, every (?:day|week|morning), luôn, từ (?:giờ|nay), không bao giờ",
    "必须, 以后, 一律, 永远, 从现在",
)


def is_standing(memory: Memory) -> bool:
    text = memory.text
    if memory.form in ("code", "copy", "reasoning") or memory.tags.get("role") == "archive":
        return False
    if memory.tags.get("status") in RETIRED_STATUSES or _STRUCK.match(text) or is_question(text):
        return False
    if _NOT_A_CLAIM.search(text, 0, 40):
        return False
    if memory.tier == 2 or not memory.ts:
        return not _UNSETTLED_SECTION.search(memory.headings[-1] if memory.headings else "")
    return memory.tags.get("type") in LASTING_TYPES or _RULE.search(text) is not None
