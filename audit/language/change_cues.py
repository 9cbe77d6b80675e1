"""Wording that says something has changed, ended or been done. English, Vietnamese, Chinese."""

import re

from .cues import cue

CHANGE = cue(
    """from (?:now on|today|tomorrow|here|next \\w+|this week), going forward, from here on,
    starting (?:in )?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\\w*, from now, instead, changed? my mind,
    no longer, any ?more, no more, after all, scratch that, on second thoughts?, new (?:rule|policy|plan), update:,
    permanently, for good, in future, henceforth, nowadays, these days, as of (?:now|today),
    starting (?:now|today|next \\w+), from this \\w+ on, change of plans?,
    (?:i|we)(?:'ve)? (?:caved|relented|gave in), was wrong, correction,
    từ (?:giờ|nay|mai|bây giờ|hôm nay|\\w+ (?:này|sau|tới)), trở đi, mai mốt, sau này, không .{1,30} nữa,
    ko .{1,30} nữa, thay vì, đổi ý, luôn đi, hẳn""",
    "以后, 从现在, 从今, 从明, 今后, 往后, 不再, 改主意, 永久, 别再, 不用再, 即日起, 下[个]?[周月](?:起|开始), 从此",
)
RECANTING = cue(
    """changed? my mind, scratch that, on second thoughts?, after all, was wrong, take (?:it|that) back,
    forget what i said, ignore what i said, (?:i|we)(?:'ve)? (?:caved|relented|gave in), đổi ý, nghĩ lại""",
    "改主意, 收回, 想通了",
)
SHIFT = cue(
    """now, let'?s (?:do|say|go|try), go(?:ing)? with, doubl(?:e|ed), halved?, start(?:s|ed|ing)? (?:to|\\w+ing),
    needs? to be, (?:i|we)'?d rather, \\d\\S* đi(?=[.!]|$), actually, chang(?:e|ed|ing), mov(?:e|ed|ing),
    switch(?:ed|ing)?, swap(?:ped|ping)?, mak(?:e|ing) (?:it|that|them), bump(?:ed|ing)?, rais(?:e|ed|ing),
    lower(?:ed|ing)?, push(?:ed)? (?:it|that|back), increas(?:e|ed), reduc(?:e|ed),
    (?<!m )(?<!re )(?:up|down|back|go) to, go(?:es|ing|ne)? (?:up|down), cut, drop(?:ped)? (?:it )?to,
    set (?:it )?to, shift(?:ed)?, reschedul\\w+, too \\w+, is (?:enough|plenty|fine), updated, extend(?:ed)?,
    shorten(?:ed)?, handed, tak(?:es|ing|en) over, took over, đổi, dời, nâng, tăng, giảm, hạ, chuyển (?:sang|qua),
    giờ, lên, xuống, lùi, chỉ còn, bớt, rút, nới""",
    "改, \\d.{0,2}吧$, 换, 涨, 降, 调, 现在, 提前, 推迟, 挪, 缩减, 提高, 延, 放宽, 加到, 减到",
)
# The reason for a change, which often has a sentence to itself.
COMPLAINT = cue(
    "too (?:\\w+|much \\w+)(?=[.,!]|$), (?:not|isn'?t) enough, quá(?=[.,!]|$), (?:không|ko) đủ",
    "太.{1,3}了, 不够",
)
# What stands before these is the thing that ended.
IS_GONE = cue(
    """(?:is|are|\\w+'s|all|has|have|went)(?: now| all| been)? (?:dead|over|history|closed|done for|finished),
    (?:is|are|\\w+'s|all|has|have)(?: now| all| been)? gone(?! \\w+ing| to | up| down| through| on ),
    (?:is|are|\\w+'s|all|went)(?: now)? off(?! sick| work| to | on ),
    (?:has|have|\\w+'s) left, left us, lapsed?, quit, resigned, closed (?:down|for good), no longer,
    left (?:for good|for (?-i:[A-Z])\\w+|the (?:company|team|firm)), moved (?:away|abroad|out|back), passed away,
    died, went (?:bust|under), (?:was|been|got) (?:fired|sacked|let go|laid off), handed in \\w+ notice,
    fell through, won'?t (?:happen|be \\w+), (?:is ?n'?t|is not|not) (?:happening|going ahead),
    can go(?! to| ahead| out| in| through), nghỉ (?:việc|hẳn|luôn|hưu|làm|rồi), thôi việc,
    về (?:nước|quê) (?:hẳn|luôn), (?:chuyển|dọn) đi, đóng cửa (?:hẳn|luôn), qua đời, trả mặt bằng""",
    """不做了, 不用发了, 别发了, 换成, 改用, 交给, 不干了, 不搞了, 不用了, 不要了, 辞职, 离职, 算了, 不学了, 不去了,
    不来了, 不卖了, 搬走, 回国了, 退休, 倒闭, 去世, 黄了""",
)
# The thing that ended follows these, or else stands before them.
_ENDS = cue(
    """removed, can skip, no point(?: in)?, (?:not|never) (?:gonna|going to) bother(?: with)?,
    (?:leave|take)(?= \\w+ (?:off|out of) ), hết (?:xài|dùng), removing, retired, retiring, archived, cancell?ed,
    cancell?ing, discontinued, decommissioned, deprecated, deleted, uninstalled, shut (?:it )?down,
    (?:switched|turned|called) off, ripped out, got rid of, ditched, ditching, scrapped, scrapping, killed, killing,
    shelved, abandoned, axed, binned, dropp(?:ed|ing)(?! to|.{0,30} off\\b| below| under| by),
    (?:gave|given|giving) up(?: on)?, (?:pack|jack|chuck)(?:ed|ing) (?:it )?in, (?:dropped|pulled) out(?: of)?,
    (?:phased|phasing) out, sunsett?(?:ed|ing), wound down, unsubscribed(?: from)?, pulled the plug(?: on)?,
    (?:i'?m|we'?re) done with, stopped, stopping, no more, not doing, ruled out, lifted, ended, terminated,
    sold(?= the| it| off), (?:can'?t|cannot|don'?t|doesn'?t|won'?t|not)(?= .{1,60} any ?more),
    (?:no need|don'?t bother|don'?t need)(?: to| for| with)?, dẹp, bỏ(?! vào| vô), ngưng, ngừng, dừng, hủy, huỷ,
    đã (?:trả|đóng|xóa|xoá), thôi không, khỏi, (?:không|ko|đừng)(?= .{1,40} nữa)""",
    """不再, 别再, 不用再, 取消, 停用, 停了, 停掉, 注销, 下线, 删除, 删了, 废弃, 退掉, 关了, 关闭, 放弃, 停止, 终止,
    退订, 下架, 停售, 砍掉""",
)
# A bare verb ends something only as an order.
_LEAD_IN = r"(?:^|\b(?:please|just|and|actually|ok|so|let'?s|can|also|oh|now) )"
_STOP = cue(
    """(?:quit|stop|cut) it with, enough (?:with|of), knock off, remove, retire, cancel, uninstall, rip out, get rid of,
    ditch, scrap, kill, shelve, bin, drop, stop, forget about, forget, quit"""
)
ENDED = re.compile(f"{IS_GONE.pattern}|{_ENDS.pattern}|{_LEAD_IN}(?:{_STOP.pattern})", re.IGNORECASE)
# What follows these is the thing that was left behind.
LEFT_BEHIND = cue(
    """instead of, rather .{1,30} than, (?:going|go|went) with \\w+ over, in place of,
    (?:took|takes|taken|taking) over from, replac(?:es|ed(?! by| with)|ing),
    (?:mov|switch|migrat|swapp|chang)(?:e|ed|ing) (?:\\w+ ){0,3}(?:from|off), swap(?:ped)?(?= \\w+ for),
    thay (?:vì|cho), chuyển từ""",
    "从(?=.{1,20}(?:迁|换|搬|改)), 取代, 代替",
)
TOWARDS = cue("to, onto, for, by, with, use, sang, qua", "迁, 换, 搬, 改")
DONE = cue(
    """done, fixed, finished, completed?, shipped, delivered, merged, resolved, sorted, solved, repaired, replaced,
    serviced, installed, submitted, filed, sent, paid, booked, ordered, placed, signed, renewed, chosen, picked,
    decided, settled, arrived, passed, published, launched, implemented, added, did, came, went (?:in|out|live),
    is (?:in|live|up), the fix, cleared, cleaned, bought, collected, returned, posted, mailed, closed, wrapped up,
    taken care of, dealt with, handled, no longer, now, works again, đã, xong, rồi""",
    "已, 好了, 完成, 完了, 搞定, 过了, 修好, 办好, 定了, 不再",
)
STILL_OPEN = cue(
    """todo, to do, need(?:s|ed)? (?:to|a), still, not yet, yet to, waiting, pending, next step,
    plan(?:s|ned|ning)? to, blocked, in progress, chưa, cần, đang (?:chờ|triển khai)""",
    "等待, 待办, 还没, 尚未, 待确认, 需要",
)
OPEN_SECTION = cue(
    """to ?-?dos?, open (?:items|tasks|work|issues), backlog, next steps?, roadmap, known (?:gaps|issues|bugs),
    waiting, pending, action items, việc cần làm, cần làm""",
    "待办, 待处理, 计划",
)
HISTORY = cue(
    """used to, previously, formerly, originally, was, were, had, ago, last (?:week|month|year), earlier, old,
    trước đây, hồi trước, từng, cũ""",
    "以前, 之前是, 原来, 曾经, 原先",
)
EXCEPTION = cue(
    """except(?:ion|ions)?, unless, apart from, other than, (?:just |only )?this (?:once|time|one|week),
    just (?:today|for), for now, today only, one-off, only (?:for|when|if|on), ngoại lệ, riêng, trừ,
    (?:lần|ca|tuần) này""",
    "例外, 除了, 除非, 这次, 这一次, 本周, 这周, 暂时",
)
