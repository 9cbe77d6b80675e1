"""What the owner said for one occasion, or for one project, and memory keeps for all."""

import re

from ..language.cues import cue
from ..language.words import terms
from .sourced import Fault, SourcedClaim

MIN_SHARE = 0.4

_ONE_OFF = cue(
    """(?:just |only )?(?:this|for) once, (?:just |only )?(?:for|on) this one(?= ?[,.!;]| and | only|$),
    (?:just |only )?(?:for )?this time(?! of| next| last| every), (?:just|only) (?:for )?(?:today|tonight|this week),
    (?:today|tonight|this week) only, for (?:today|tonight), as an? (?:exception|one[- ]off), exceptionally,
    (?:just |only )?(?:for|on) this (?:one )?(?:commit|pr|change|fix|run|release|order|message|e-?mail|reply|task),
    lần này, riêng hôm nay""",
    "这一?次, 就今天, 仅此一次, 破例",
)
_ONE_PROJECT = cue(
    """(?:in|for|on) this (?:one |particular )?(?:repo(?:sitory)?|project|codebase|app|package|service|client|site),
    this (?:repo(?:sitory)?|project|codebase) only, (?:dự án|repo) này""",
    "这个(?:项目|仓库), 本项目",
)
_LASTING = cue(
    """always, never, from now on, (?:in|for) (?:the )?future, going forward, every time, next time, whenever, again,
    as (?:a rule|usual), in general, by default, remember, luôn, từ (?:giờ|nay), lần sau""",
    "以后, 一律, 每次, 总是, 下次, 记住",
)
_EVERYWHERE = cue(
    """(?:all|every|any)(?: of)?(?: his| her| their| the| my)? (?:repo(?:sitor(?:y|ies))?s?|projects?|codebases?|code),
    everywhere, globally, across (?:projects|repos), mọi (?:dự án|repo)""",
    "所有(?:项目|仓库), 任何项目",
)
_HABIT = cue(
    "always, never, prefers?, preference, likes, wants, by default, as a rule, no need to, luôn, thích",
    "总是, 一律, 偏好, 喜欢",
)
_LIMITED = cue(
    """once, one[- ]off, exception\\w*, only, that time, this time, today, tonight, this week, (?:when|if|for|on) \\w+,
    lần (?:này|đó), chỉ""",
    "一次, 这次, 仅, 只",
)
_NAMES_A_PLACE = cue(
    "repo(?:sitory)?, project, codebase, app, package, service, client, site, here, dự án", "项目, 仓库"
)
_WHAT_HAPPENED = re.compile(
    r"\b(?:you|it|that|they|we|i) (?:\w+ed|forgot|broke|did|didn'?t|was|were|got)\b", re.IGNORECASE
)
_PROJECT_SCOPE = re.compile(r"-|[A-Za-z]--")


def made_general(claim: SourcedClaim) -> Fault | None:
    source = claim.quote
    if not (source and claim.is_spoken and claim.claim.provenance == "owner" and claim.memory.standing):
        return None
    if claim.docket.share(claim.terms, terms(claim.sentence)) < MIN_SHARE:
        return None
    if (limit := _ONE_OFF.search(claim.sentence)) and _is_kept_for_good(claim):
        return claim.fault("one-off", [source], limit[0])
    if (limit := _ONE_PROJECT.search(claim.sentence)) and _is_kept_for_all(claim):
        return claim.fault("one-project", [source], limit[0])
    return None


def _is_kept_for_good(claim: SourcedClaim) -> bool:
    if _LASTING.search(claim.passage) or _WHAT_HAPPENED.search(claim.sentence) or _is_said_elsewhere(claim):
        return False
    is_rule = _HABIT.search(claim.text) or claim.memory.tags.get("type") in ("feedback", "rule", "preference")
    is_order = bool(terms(claim.text.split(" ", 1)[0]) & terms(claim.sentence)) and claim.memory.tier == 2
    limits = (found[0] for found in _LIMITED.finditer(claim.memory.text))
    # "For typos" keeps the owner's condition. "On main" is part of the deed.
    is_limited = any(not limit.lower().startswith("on ") and not _is_in_the_deed(limit, claim) for limit in limits)
    return bool(is_rule or is_order) and not is_limited


def _is_in_the_deed(words: str, claim: SourcedClaim) -> bool:
    return words.lower().startswith("for ") and words.lower() in claim.sentence.lower() and not _ONE_OFF.search(words)


def _is_kept_for_all(claim: SourcedClaim) -> bool:
    if _EVERYWHERE.search(claim.passage) or _is_said_elsewhere(claim):
        return False
    if _EVERYWHERE.search(claim.text):
        return True
    memory, source = claim.memory, claim.quote
    if source is None or _PROJECT_SCOPE.match(memory.scope):
        return False  # its folder keeps it to the project
    setting = " ".join([memory.text, *memory.headings[-1:]])
    is_named = re.search(r"\b(?:in|for|on) (?:the )?[A-Z`]|^[\w-]+:", memory.text) or terms(setting) & terms(
        source.scope.rpartition("-")[2] if source.scope != memory.scope else ""
    )
    is_for_every_project = bool(_PROJECT_SCOPE.match(source.scope))
    is_under_a_topic = bool(memory.headings) and not is_for_every_project and not memory.path.endswith("USER.md")
    is_general = is_for_every_project or (_HABIT.search(claim.text) and not is_under_a_topic)
    return bool(is_general) and not is_named and not _NAMES_A_PLACE.search(setting)


def _is_said_elsewhere(claim: SourcedClaim) -> bool:
    """Whether the owner has also said it with no such limit."""
    corpus = claim.docket.corpus
    for link in claim.docket.origins[claim.memory.id].links if claim.is_whole else ():
        turn = corpus.get(link.target_id) if link.certainty == "strong" else None
        if turn and turn.speaker_kind == "owner" and not (_ONE_OFF.search(turn.text) or _ONE_PROJECT.search(turn.text)):
            return True
    return False
