"""Debris that loads into every run, or fills a file."""

from collections import defaultdict
from collections.abc import Iterator

from ..language.plurals import counted
from ..model import Finding, Memory
from ..text.debris import debris_kind
from .contract import Case, Check, Sieve
from .wording import file_name, ids, listed

# From this share of a file, debris crowds out what the agent searches for.
CROWDING_SHARE = 0.25
MIN_CROWDING_LINES = 10


def _run(case: Case) -> Iterator[Finding]:
    groups: dict[tuple[str, str, bool], list[Memory]] = defaultdict(list)
    for memory in case.suspects(_DEBRIS):
        if memory.tags.get("role") != "instructions" and (kind := debris_kind(memory)):
            groups[memory.scope, kind, memory.autoloaded].append(memory)
    for (scope, kind, loads), memories in groups.items():
        paths = sorted({memory.path for memory in memories})
        lines, all_lines = _lines(memories), sum(_lines(case.search.in_file(path)) for path in paths)
        crowds = lines >= max(MIN_CROWDING_LINES, CROWDING_SHARE * all_lines)
        where = listed([file_name(path) for path in paths], shown=1)
        verb = "is" if lines == 1 else "are"
        yield Finding(
            rule=CHECK.id,
            severity="medium" if loads or crowds else "low",
            message=f"In {where}, {lines:,} of {counted(all_lines, 'line', 'lines')} {verb} {kind}.",
            advice="Retract it, and have whatever writes this file strip it first.",
            memory_ids=ids(memories),
            score=0.2 + 0.3 * lines / all_lines,
            cause=f"{scope} {kind} {loads}",
        )


def _lines(memories: list[Memory]) -> int:
    return sum(memory.end_line - memory.line + 1 for memory in memories)


_DEBRIS = Sieve.of("debris", lambda memory, _case: debris_kind(memory))
CHECK = Check("debris", "leaked reasoning, chat wrappers and heartbeat noise", _run, sieves=(_DEBRIS,))
