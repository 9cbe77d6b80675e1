"""An item that is open in one place, and done or called off in another."""

from ..language.change_cues import DONE, ENDED, STILL_OPEN
from ..language.cues import HEDGE, cue
from ..language.words import language_of, terms
from .clash import Clash, Pair, strength

NEEDED_SHARE = 0.36
_DROPPED = cue("no, not, never mind, nevermind, không, ko", "不")

# What is to be done says less about a task than what it is done to.
_TASK_VERBS = terms(
    "book order find fix build apply ask check add write call send set sort decision decide use repair replace buy renew someone nộp làm 修 办 做"
)


def find(pair: Pair) -> Clash | None:
    old, new, docket = pair.old, pair.new, pair.docket
    if not old.is_open_task or new.is_open_task or new.says(STILL_OPEN) or new.or_its_source_says(HEDGE):
        return None
    is_ticked = new.is_ticked or (new.memory is not None and "✅" in new.memory.text)
    said = new.source.turn.text[:300] if new.source and new.source.turn else ""
    whole = f"{new.memory.text[:300] if new.memory else new.text} {said}"
    is_called_off = ENDED.search(whole) or (_DROPPED.match(new.text) and pair.is_said)
    if not (is_ticked or is_called_off or DONE.search(whole)) or not (
        docket.mass(old.topic & new.topic) or pair.meaning > 0.4 or language_of(old.text) != language_of(new.text)
    ):
        return None
    tasks = [side.topic - _TASK_VERBS for side in (old, old.source) if side and side.topic]
    reports = [side.topic for side in (new, new.source) if side]
    share = max(docket.share(tasks[0], report) for report in reports) if tasks else 0
    score = max((share + pair.closeness) / 2, pair.closeness, pair.meaning * 0.7 if share else 0)
    if not pair.is_said:
        score = min(share, pair.closeness * 1.2) * (0.8 if old.is_curated else 0.5)
    return Clash(pair, "settled", strength(score, NEEDED_SHARE), "called off" if is_called_off else "done")
