"""Wording that says what a sentence is doing: asking, proposing, agreeing, hedging. English, Vietnamese, Chinese."""

import re


def cue(spaced: str, chinese: str = "") -> re.Pattern[str]:
    """Alternatives separated by commas. Those in `spaced` must be whole words; Chinese has no word breaks."""
    words, characters = ("|".join(re.split(r"\s*,\s+", part.strip())) for part in (spaced, chinese))
    return re.compile(rf"(?<![^\W_])(?:{words})(?![^\W_])" + (f"|{characters}" if chinese else ""), re.IGNORECASE)


FIRST_PERSON = cue("i, i'?m, i'?ve, my, me, we, our, tôi, mình", "我")
QUESTION = re.compile(r"[?？][\s*_\"')]*$|[吗呢][。]?$")
PROPOSAL = cue(
    """shall (?:i|we), should (?:i|we), (?:do you )?want (?:me|that|to), would you like, (?:you|we|i) (?:could|might),
    i(?: would|'d)? (?:suggest|recommend|propose), i'd, i can, how about, what about, one (?:option|idea|way),
    an option, if (?:that suits|you like|you want), maybe, perhaps, consider, worth, ok(?:ay)? to, my (?:guess|suggestion),
    hay (?:là|mình), có nên, có muốn, đề xuất, gợi ý, em nghĩ, có thể""",
    "要不要, 要不, 建议, 不如, 是否, 可以考虑, 我觉得, 需要我",
)
ASSENT = cue(
    """yes, yeah, yea, yep, yup, ya, sure, ok(?:ay)?, k, fine, perfect, great, good, agreed?, deal, approved?, correct,
    confirmed, sounds (?:good|right|great), go(?: ahead| for it| on)?, (?:please )?do (?:it|that|so), please do,
    let'?s, love (?:it|that), that works, makes sense, alright, absolutely, exactly, lgtm,
    ừ, ừm, ờ, uh, vâng, đúng, được, dc, đồng ý, làm (?:vậy|đi), chốt, duyệt, oke?, hay đó""",
    "好, 行, 可以, 对, 嗯, 同意, 就这[么样], 没问题, 👍",
)
RESERVATION = cue(
    """no, nope, nah, not (?:sure|now|yet|really|convinced|keen), dunno, don'?t (?:know|think), hm+, maybe, later,
    let me (?:think|see|check), think (?:about|on) it, sleep on it, leave (?:it|that), park (?:it|that), hold off,
    we'?ll see, rather not, another time, for now,
    thôi, để (?:sau|tính|coi|xem|chị|anh), tính sau, chưa, khoan, không, ko""",
    "再说, 再想, 想想, 考虑, 先不, 先别, 不用, 不要, 不行, 不好, 算了, 不确定, 再看",
)

ASSENT_REACH = 30


def is_question(text: str) -> bool:
    return QUESTION.search(text) is not None


def is_assent(reply: str) -> bool:
    """Whether a reply opens by agreeing, and does not take it back in the same breath."""
    agreed = ASSENT.search(reply, 0, ASSENT_REACH)
    return agreed is not None and not RESERVATION.search(reply, 0, agreed.end() + 12)
