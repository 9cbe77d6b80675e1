"""Wording that says something has changed, ended or been done. English, Vietnamese, Chinese."""

import re

from .cues import cue

CHANGE = cue(
    """from (?:now on|today|tomorrow|here|next \\w+|this week), going forward, from now, instead, changed? my mind,
    no longer, any ?more, no more, after all, scratch that, on second thoughts?, new (?:rule|policy|plan), update:,
    permanently, for good, in future, henceforth, nowadays, these days, was wrong, correction,
    từ (?:giờ|nay|mai|tuần sau|tháng sau), không .{1,30} nữa, ko .{1,30} nữa, thay vì, đổi ý, luôn đi, hẳn""",
    "以后, 从现在, 从今, 从明, 今后, 往后, 不再, 改主意, 永久, 别再, 不用再",
)
RECANTING = cue(
    "changed? my mind, scratch that, on second thoughts?, after all, was wrong, take (?:it|that) back, đổi ý", "改主意"
)
SHIFT = cue(
    """now, actually, chang(?:e|ed|ing), mov(?:e|ed|ing), switch(?:ed|ing)?, swap(?:ped|ping)?, mak(?:e|ing) (?:it|that|them),
    bump(?:ed|ing)?, rais(?:e|ed|ing), lower(?:ed|ing)?, push(?:ed)? (?:it|that|back), increas(?:e|ed), reduc(?:e|ed),
    (?<!m )(?<!re )(?:up|down|back|go) to, go(?:es|ing|ne)? (?:up|down), cut, drop(?:ped)? (?:it )?to, set (?:it )?to, shift(?:ed)?, reschedul\\w+,
    too \\w+, is (?:enough|plenty|fine), updated, extend(?:ed)?, shorten(?:ed)?, handed, tak(?:es|ing|en) over, took over,
    đổi, dời, nâng, tăng, giảm, hạ, chuyển (?:sang|qua), giờ, lên, xuống, lùi, chỉ còn""",
    "改, 换, 涨, 降, 调, 现在, 提前, 推迟, 挪, 缩减, 提高, 延",
)
# What stands before these is the thing that ended.
IS_GONE = cue(
    """(?:is|are|\\w+'s|all|has|have|went)(?: now| all| been)? (?:dead|gone|off|over|history|closed|done for|finished),
    (?:has|have|\\w+'s) left, left us, quit, resigned, closed (?:down|for good), no longer,
    won'?t (?:happen|be \\w+), (?:is ?n'?t|is not|not) (?:happening|going ahead), can go(?! to| ahead| out| in| through),
    nghỉ (?:việc|hẳn|luôn), trả mặt bằng""",
    "不做了, 不干了, 不搞了, 不用了, 不要了, 辞职, 离职, 算了",
)
# The thing that ended follows these, or else stands before them. A bare verb counts only as an order.
ENDS = cue(
    """removed, removing, retired, retiring, archived, cancell?ed, cancell?ing, discontinued, decommissioned, deprecated,
    deleted, uninstalled, shut (?:it )?down, (?:switched|turned|called) off, ripped out, got rid of, ditched, ditching,
    scrapped, scrapping, killed, killing, shelved, abandoned, axed, binned, dropp(?:ed|ing)(?! to| off| below| under| by),
    stopped, stopping, no more, not doing, ruled out, lifted, ended, terminated, sold(?= the| it| off),
    (?:^|(?:please|just|and|actually|ok|so|let'?s|can|also|oh|now) )(?:(?:quit|stop|cut) it with|enough (?:with|of)|remove|retire|cancel|uninstall|rip out|get rid of|ditch|scrap|kill|shelve|bin|drop|stop|forget about|forget|quit),
    (?:can'?t|cannot|don'?t|doesn'?t|won'?t|not)(?= .{1,60} any ?more), (?:no need|don'?t bother|don'?t need)(?: to| for| with)?,
    dẹp, bỏ(?! vào| vô), ngưng, ngừng, dừng, hủy, huỷ, đã (?:trả|đóng|xóa|xoá), thôi không, khỏi,
    (?:không|ko|đừng)(?= .{1,40} nữa)""",
    "不再, 别再, 不用再, 取消, 停用, 停了, 停掉, 注销, 下线, 删除, 删了, 废弃, 退掉, 关了, 关闭, 放弃",
)
ENDED = re.compile(f"{IS_GONE.pattern}|{ENDS.pattern}", re.IGNORECASE)
# What follows these is the thing that was left behind.
LEFT_BEHIND = cue(
    """instead of, in place of, replac(?:es|ed(?! by| with)|ing), (?:mov|switch|migrat|swapp|chang)(?:e|ed|ing) (?:\\w+ ){0,3}(?:from|off),
    swap(?:ped)?(?= \\w+ for), thay (?:vì|cho), chuyển từ""",
    "从(?=.{1,20}(?:迁|换|搬|改)), 取代, 代替",
)
TOWARDS = cue("to, onto, for, by, with, use, sang, qua", "迁, 换, 搬, 改")
DONE = cue(
    """done, fixed, finished, completed?, shipped, delivered, merged, resolved, sorted, solved, repaired, replaced, serviced,
    installed, submitted, filed, sent, paid, booked, ordered, placed, signed, renewed, chosen, picked, decided, settled,
    arrived, passed, published, launched, implemented, added, did, came, went (?:in|out|live), is (?:in|live|up), the fix,
    no longer, now, works again, đã, xong, rồi""",
    "已, 好了, 完成, 完了, 搞定, 过了, 修好, 办好, 定了, 不再",
)
STILL_OPEN = cue(
    """todo, to do, need(?:s|ed)? (?:to|a), still, not yet, yet to, waiting, pending, next step, plan(?:s|ned|ning)? to, blocked,
    in progress, chưa, cần, đang (?:chờ|triển khai)""",
    "等待, 待办, 还没, 尚未, 待确认, 需要",
)
OPEN_SECTION = cue(
    """to ?-?dos?, open (?:items|tasks|work|issues), backlog, next steps?, roadmap, known (?:gaps|issues|bugs), waiting, pending,
    action items, việc cần làm, cần làm""",
    "待办, 待处理, 计划",
)
HISTORY = cue(
    """used to, previously, formerly, originally, was, were, had, ago, last (?:week|month|year), earlier, old,
    trước đây, hồi trước, từng, cũ""",
    "以前, 之前是, 原来, 曾经, 原先",
)
EXCEPTION = cue(
    """except(?:ion|ions)?, unless, apart from, other than, (?:just |only )?this (?:once|time|one|week), just (?:today|for), for now,
    today only, one-off, only (?:for|when|if|on), ngoại lệ, riêng, trừ, (?:lần|ca|tuần) này""",
    "例外, 除了, 除非, 这次, 这一次, 本周, 这周, 暂时",
)
