"""One line says that a named thing is gone, and others still rely on it."""

import re
from collections.abc import Iterator

from ...language.change_cues import ENDED, HISTORY, LEFT_BEHIND
from ...language.cues import NEGATION
from ...language.standing import is_aside
from ...language.words import terms
from ...model import Memory
from ...text import lexicon
from ...text.labels import without_markup
from ..clash import Clash, proved
from ..docket import Docket
from ..statement import Statement
from ..subjects import is_diary, is_document

BASIS = "removed-name"
MAX_LINES = 30

_GONE = lexicon.cue("status.gone")
_NAME = r"`[\w./-]{4,60}`|[A-Z][\w-]{2,30}"
_ANNOUNCEMENT = re.compile(rf"({_NAME})(?: and ({_NAME}))? (?i:{_GONE.pattern})(?= ?(?:$|[.,;(—–-]|in |on |for good))")


def find(docket: Docket) -> Iterator[Clash]:
    for memory in docket.search.memories:
        if _GONE.search(memory.text) and not (is_aside(memory) or is_document(memory)):
            for notice in docket.of_memory(memory):
                named = _ANNOUNCEMENT.match(without_markup(notice.text))
                for name in filter(None, named.groups()[:2] if named else ()):
                    relying = _relying_on(name, memory, docket)
                    yield from (proved(docket, old, notice, "ended", BASIS) for old in relying)


def _relying_on(name: str, notice: Memory, docket: Docket) -> Iterator[Statement]:
    wanted, announced = terms(name), docket.born(notice)
    if not wanted or not (name.startswith("`") or docket.names_among(wanted)):
        return
    mention = re.compile(rf"(?<![\w/.-]){re.escape(name.strip('`'))}(?![\w/-])")
    for memory in docket.search.everything.nearest(notice, wanted, MAX_LINES):
        born = docket.born(memory)
        is_later = bool(born and announced and born >= announced)
        is_beside = (memory.path, memory.context) == (notice.path, notice.context)
        if not memory.standing or is_later or is_beside or is_diary(memory) or is_document(memory):
            continue
        told = " ".join([memory.text, *memory.headings])
        if not any(cue.search(told) for cue in (ENDED, HISTORY, LEFT_BEHIND, _GONE)):
            mentions = (old for old in docket.of_memory(memory) if mention.search(old.text))
            yield from (old for old in mentions if not NEGATION.search(old.text))
