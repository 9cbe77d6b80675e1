"""Lines past the runtime's load limit, and topic files that the index does not list."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from pathlib import PurePosixPath
from urllib.parse import quote

from ..language.plurals import counted
from ..model import Finding
from ..sources.hand_rolled.lessons import LESSONS_LOADED
from ..sources.hand_rolled.lessons import READER as LESSONS
from ..store.sources import Source
from .contract import Case, Check
from .wording import file_name, ids, listed, quoted

# OpenClaw cuts the middle out of a file that is too long, and spends its total budget in this order.
HEAD_SHARE = 0.75
LOAD_ORDER = ("agents.md", "soul.md", "tools.md", "identity.md", "user.md", "heartbeat.md", "bootstrap.md", "memory.md")


def _run(case: Case) -> Iterator[Finding]:
    for source, lost_lines, limit in (*_cut_indexes(case), *_cut_openclaw_files(case), *_cut_codex_files(case)):
        if lost := [memory for memory in case.search.in_file(source.path) if memory.end_line in lost_lines]:
            loss = f"{counted(len(lost), 'memory never loads', 'memories never load')}, from line {lost[0].line}"
            yield Finding(
                rule=CHECK.id,
                severity="high" if source.extras.role.purpose == "index" else "medium",
                message=f"{file_name(source.path)} is over {limit}, so {loss}: {quoted(lost[0].text)}.",
                advice="Shorten the file: move detail to files that are read on demand.",
                memory_ids=ids(lost),
                score=0.7,
                cause=f"cut {source.path}",
                path=source.path,
            )
    yield from _unlisted_topics(case)
    yield from _old_lessons(case)


def _cut_indexes(case: Case) -> Iterator[tuple[Source, range, str]]:
    limits = case.settings.limits
    for source in case.sources.values():
        if source.extras.role.load_limit == "claude_index":
            sizes = source.extras.line_sizes
            fitting = sum(end <= limits.claude_index_bytes for end in accumulate(size for _, size in sizes))
            by_lines = limits.claude_index_lines <= fitting
            limit = f"{limits.claude_index_lines:,} lines" if by_lines else f"{limits.claude_index_bytes:,} bytes"
            yield (
                source,
                range(min(fitting, limits.claude_index_lines) + 1, len(sizes) + 1),
                f"the load limit of {limit}",
            )


def _cut_openclaw_files(case: Case) -> Iterator[tuple[Source, range, str]]:
    limits = case.settings.limits
    own_limits = {"openclaw_file": limits.openclaw_file_chars, "openclaw_user": limits.openclaw_user_chars}
    loaded = [source for source in case.sources.values() if source.extras.role.load_limit in own_limits]
    remaining: dict[str, int] = defaultdict(lambda: limits.openclaw_total_chars)
    for source in sorted(loaded, key=lambda source: LOAD_ORDER.index(posixpath.basename(source.path).lower())):
        folder, own_limit = posixpath.dirname(source.path), own_limits[source.extras.role.load_limit]
        ends = list(accumulate(chars for chars, _ in source.extras.line_sizes)) or [0]
        budget = min(own_limit, remaining[folder])
        remaining[folder] -= min(budget, ends[-1])
        if ends[-1] - 1 > budget:
            limit = (
                f"the load limit of {own_limit:,}"
                if budget == own_limit
                else f"what is left of the total of {limits.openclaw_total_chars:,}"
            )
            yield source, _cut_lines(ends, budget, HEAD_SHARE), f"{limit} characters"


def _cut_codex_files(case: Case) -> Iterator[tuple[Source, range, str]]:
    """Codex cuts the middle out of its summary, and the end off a project's instructions."""
    limits = case.settings.limits
    cuts = {"codex_summary": (limits.codex_summary_bytes, 0.5), "codex_project": (limits.codex_project_bytes, 1)}
    for source in (source for source in case.sources.values() if source.extras.role.load_limit in cuts):
        budget, head_share = cuts[source.extras.role.load_limit]
        ends = list(accumulate(size for _, size in source.extras.line_sizes)) or [0]
        if ends[-1] - 1 > budget:
            yield source, _cut_lines(ends, budget, head_share), f"the load limit of {budget:,} bytes"


def _cut_lines(ends: list[int], budget: int, head_share: float) -> range:
    """The lines that are lost when `head_share` of the budget goes to a file's start, and the rest to its end."""
    first = sum(end <= budget * head_share for end in ends) + 1
    last = sum(end < ends[-1] - budget * (1 - head_share) for end in ends) + 1
    return range(first, last + 1)


def _old_lessons(case: Case) -> Iterator[Finding]:
    """Low, since the store is built to let them go."""
    for source in (source for source in case.sources.values() if source.format == LESSONS.name):
        if old := [lesson for lesson in case.search.in_file(source.path) if not lesson.autoloaded]:
            loss = counted(len(old), "older lesson never loads", "older lessons never load")
            yield Finding(
                rule=CHECK.id,
                severity="low",
                message=f"Only the last {LESSONS_LOADED} of {file_name(source.path)} reach the prompt, so {loss}.",
                advice="Retracting a newer lesson brings an older one back into use, so read those first.",
                memory_ids=ids(old),
                score=0.3,
                cause=f"cut {source.path}",
                path=source.path,
            )


def _unlisted_topics(case: Case) -> Iterator[Finding]:
    for index in (source for source in case.sources.values() if source.extras.role.purpose == "index"):
        folder = posixpath.dirname(index.path)
        lines = "\n".join(memory.raw for memory in case.search.in_file(index.path))
        topics = sorted(path for path, source in case.sources.items() if source.extras.role.purpose == "topic")
        beside = (path for path in topics if posixpath.dirname(path) == folder and case.search.in_file(path))
        unlisted = [path for path in beside if not _is_named(path, lines)]
        if unlisted and not index.problem:
            names = listed([file_name(path) for path in unlisted], shown=3)
            yield Finding(
                rule=CHECK.id,
                severity="medium",
                message=f"The index does not list {names}, so the agent does not know to read there.",
                advice="Add a line for each to MEMORY.md, or delete the file.",
                memory_ids=ids([case.search.in_file(path)[0] for path in unlisted]),
                score=0.4,
                path=index.path,
            )


def _is_named(path: str, index: str) -> bool:
    name = file_name(path)
    return any(spelling in index for spelling in (name, quote(name), f"[[{PurePosixPath(path).stem}]]"))


CHECK = Check(
    "never-loaded", "lines past the runtime's load limit, and topic files missing from the index", _run, is_factual=True
)
