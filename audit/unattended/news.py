"""What in a check's result is new to an audience."""

from collections.abc import Generator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import get_args

from ..model import Severity, make_id
from ..results import CheckResult, FindingView
from ..store.record import open_record
from ..store.state import StateFolder
from .reported import Audience, Mark, forget_all_but, marks_of, note_told, untold

NOTICE = "n"


@dataclass(frozen=True)
class News:
    result: CheckResult
    """The whole check. Its overview says whether the scan was complete."""
    findings: list[FindingView]
    """Those that are new, most important first."""
    notices: list[str]


@contextmanager
def telling(state: StateFolder, audience: Audience, result: CheckResult, severity: Severity) -> Generator[News]:
    """The news counts as told only if the block ends without an error."""
    waiting = result.failing(severity)
    notices = {make_id(NOTICE, notice): notice for notice in result.overview.notices}
    with open_record(state.record) as record:
        forget_all_but(record, NOTICE, notices)
        new = untold(record, audience, [*marks_of(record, waiting), *map(Mark, notices)])
    yield News(result, [found for found in waiting if found.id in new], [notices[key] for key in notices if key in new])
    with open_record(state.record) as record:
        note_told(record, [audience], new.values())


def take_baseline(state: StateFolder, result: CheckResult) -> int:
    """For every audience, so that a webhook which is set up later starts from here too."""
    with open_record(state.record) as record:
        marks = marks_of(record, result.failing("low"))
        note_told(record, get_args(Audience), marks)
    return len(marks)
