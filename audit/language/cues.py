"""Wording that says what a sentence is doing: asking, proposing, agreeing, hedging. English, Vietnamese, Chinese."""

import re
from functools import cache


def cue(spaced: str, chinese: str = "") -> re.Pattern[str]:
    """Alternatives separated by commas. Those in `spaced` must be whole words; Chinese has no word breaks."""
    words, characters = ("|".join(re.split(r"\s*,\s+", part.strip())) for part in (spaced, chinese))
    return re.compile(rf"(?<![^\W_])(?:{words})(?![^\W_])" + (f"|{characters}" if chinese else ""), re.IGNORECASE)


def holds(text: str, pattern: re.Pattern[str]) -> bool:
    """Several times quicker than a search, for the many texts in plain letters that do not."""
    if text.isascii() and not _in_lower_case(pattern.pattern).search(text.lower()):
        return False
    return pattern.search(text) is not None


@cache
def _in_lower_case(pattern: str) -> re.Pattern[str]:
    """`re` passes over an alternative at its first letter only where case matters."""
    return re.compile(re.sub(r"(?<!\\)[A-Z]", lambda letter: letter[0].lower(), pattern))


FIRST_PERSON = cue("i, i'?m, i'?ve, my, me, we, our, tôi, mình", "我")
QUESTION = re.compile(r"[?？][\s*_\"')]*$|[吗呢][。]?$")
_QUESTION_OPENING = re.compile(
    r"(?:(?:what|when|where|who|which|why|how)(?:'?s| is| are| was| do| does| did| many| much| long)"
    r"|what (?:happens|happened|about|if)|how (?:come|about|often)|any idea"
    r"|(?:do|did|should|am) (?:i|we)|does|is (?:it|there|that|the|my|our)|are (?:we|there))\b[^.!]*$"
)
PROPOSAL = cue(
    """shall (?:i|we), should (?:i|we), (?:do you )?want (?:me|that|to), would you like, (?:you|we|i) (?:could|might),
    i(?: would|'d)? (?:suggest|recommend|propose), i'd, i can, how about, what about, one (?:option|idea|way),
    an option, if (?:that suits|you like|you want), maybe, perhaps, consider, worth, ok(?:ay)? to,
    my suggestion, would (?:make|help|save|be|keep|cut|avoid|stop|mean), why not, it (?:may|might) help, tempted to,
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
    other time, don'?t (?:love|like), e+h+, meh, not today, (?:bit|too) (?:much|harsh|strict|far), overkill,
    (?:have|need) to (?:ask|talk|check|think), we'?ll see, rather not, another time, for now, thôi,
    để (?:sau|tính|coi|xem|chị|anh), tính sau, chưa, khoan, không, ko""",
    "再说, 再想, 想想, 考虑, 先不, 先别, 不用, 不要, 不行, 不好, 算了, 不确定, 再看",
)
NEGATION = cue(
    """no, not, never, nobody, no one, nothing, none, neither, nor, without, cannot, [^\\W_]+n['’]t, dont, cant, wont,
    doesnt, isnt, arent, didnt, shouldnt, mustnt, avoid\\w*, bans?, banned, forbid\\w*, prohibit\\w*, refus\\w+,
    declin\\w+, skip\\w*, stop\\w*, turn(?:ed)? (?:away|down), off limits, disabled, hates?, dislikes?, không, ko,
    đừng, cấm, chẳng, chưa, khỏi, miễn""",
    "不, 别, 没, 禁止, 勿, 无需, 严禁, 拒绝",
)
PERMISSION = cue(
    "may, can, allowed, permitted, ok(?:ay)?, fine, free to, welcome, được, có thể", "可以, 允许, 可, 能, 欢迎"
)
WHAT_IF = cue(
    """what if, suppos(?:e|ing), hypothetical\\w*, imagine, just (?:curious|wondering|asking), out of curiosity,
    if \\w+ (?:did ever|were to), (?:^|let'?s )say (?:that|the|a|we|i), if .{1,80} (?:would|could) (?:we|it|that|i),
    what would, in theory, thinking out loud, giả sử, lỡ như, hỏi (?:chơi|vậy thôi|cho biết), nếu như""",
    "假如, 假设, 万一, 要是, 随便问问, 只是问问, 好奇",
)
HEDGE = cue(
    """maybe, might, perhaps, possibly, probably, unconfirmed, not (?:confirmed|sure|verified|certain), unknown,
    unclear, unsure, unverified, rumou?r\\w*, guess\\w*, seems?, apparently, reportedly, second-hand, heard,
    tentative\\w*, undecided, (?:i|he|she|they) (?:think|reckon)s?, thinking (?:of|about), considering, torn,
    weighing, wonder\\w*, estimate\\w*, likely, có lẽ, hình như, nghe (?:nói|đồn), chưa (?:chắc|xác nhận|quyết),
    chắc là, phân vân, đoán""",
    "可能, 也许, 或许, 大概, 听说, 据说, 不确定, 未确认, 估计, 好像, 没想好, 考虑",
)
OPINION = cue(
    "thinks, argues, believes, reckons, feels, would (?:like|prefer|rather), opinion, cho rằng, thấy", "认为, 觉得"
)
REPORTED = cue(
    """thinks?, argues?, believes?, reckons?, claims?, says?, said, suggests?, according to, opinion, forecasts?, lists,
    asked, told, heard, cho rằng, nghe, theo, bảo""",
    "认为, 觉得, 据, 说",
)

UNDECIDED = cue(
    """(?:have ?n['’]?t|have not|has ?n['’]?t|not yet|not|can'?t) (?:picked|decided|decide|chosen|settled),
    either .{1,60} or .{1,60} not sure, (?:not sure|dunno|don'?t know) (?:if|whether|which), torn between,
    (?:we|i) could .{1,60} or, chưa (?:biết|quyết|chốt|tính), phân vân, có nên""",
    "没想好, 还没定, 没决定, 拿不定, 纠结",
)

ASSENT_REACH = 30
TAKING_BACK_REACH = 12


def is_question(text: str) -> bool:
    """People in a hurry leave the question mark out."""
    return QUESTION.search(text) is not None or _QUESTION_OPENING.match(text) is not None


def is_tentative(text: str) -> bool:
    """Whether it proposes, guesses or asks."""
    return bool(PROPOSAL.search(text) or HEDGE.search(text)) or "?" in text or "？" in text


def is_assent(reply: str) -> bool:
    """Whether a reply opens by agreeing, and does not take it back in the same breath."""
    agreed = ASSENT.search(reply, 0, ASSENT_REACH)
    return agreed is not None and not RESERVATION.search(reply, 0, agreed.end() + TAKING_BACK_REACH)
