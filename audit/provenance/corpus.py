"""Tier 0 in memory: every turn in conversation order, with what searching it needs."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from functools import cached_property

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ..language.term_index import TermIndex
from ..model import Turn
from ..sources.file_writes import FILE_CHANGING_TOOLS
from .paths import MemoryPaths

MEMORY_TOOLS = ("memory_search", "memory_get", "wiki_search", "wiki_get")
PEOPLE = ("owner", "unknown")


class Corpus:
    """A turn's position in `turns` is how the rest of this package names it."""

    def __init__(self, turns: list[Turn], turn_terms: pa.Array, memory_paths: MemoryPaths) -> None:
        self.turns = turns
        self.index = TermIndex(turn_terms)
        self.positions = {turn.id: position for position, turn in enumerate(turns)}
        self.times = np.array([turn.ts.timestamp() if turn.ts else np.nan for turn in turns], np.float64)
        self.is_readback = np.array([_is_readback(turn, memory_paths) for turn in turns], bool)
        self.is_evidence = np.array([_can_be_evidence(turn) for turn in turns], bool) & ~self.is_readback
        self.is_prompt = np.array([turn.kind == "prompt" for turn in turns], bool)
        self.is_owners = np.array([turn.kind == "say" and turn.speaker_kind == "owner" for turn in turns], bool)
        self.sessions: dict[str, list[int]] = defaultdict(list)
        for position, turn in enumerate(turns):
            self.sessions[turn.session].append(position)
        self._scope_masks: dict[str, NDArray[np.bool_]] = {}
        self._by_time = [int(at) for at in np.argsort(self.times, kind="stable") if not np.isnan(self.times[at])]
        self._sorted_times: list[float] = self.times[self._by_time].tolist()

    def get(self, turn_id: str) -> Turn | None:
        position = self.positions.get(turn_id)
        return None if position is None else self.turns[position]

    def in_scope(self, scope: str) -> NDArray[np.bool_]:
        """A scope takes in its subfolders and worktrees, whose slugs extend its own. No scope takes in all."""
        if scope not in self._scope_masks:
            inside = (not scope or not turn.scope or f"{turn.scope}-".startswith(f"{scope}-") for turn in self.turns)
            self._scope_masks[scope] = np.fromiter(inside, bool, len(self.turns))
        return self._scope_masks[scope]

    def between(self, start: datetime, end: datetime) -> list[int]:
        times = self._sorted_times
        return self._by_time[bisect_left(times, start.timestamp()) : bisect_right(times, end.timestamp())]

    def before(self, position: int) -> Iterator[int]:
        """The earlier turns of a conversation, nearest first."""
        return self._along(position, range(position - 1, -1, -1))

    def after(self, position: int) -> Iterator[int]:
        return self._along(position, range(position + 1, len(self.turns)))

    def next_from_person(self, position: int) -> int | None:
        return next((later for later in self.after(position) if self.turns[later].speaker_kind in PEOPLE), None)

    @cached_property
    def people(self) -> set[str]:
        return {turn.speaker for turn in self.turns if turn.kind == "say" and turn.speaker_kind != "runtime"}

    def _along(self, position: int, others: range) -> Iterator[int]:
        turn = self.turns[position]
        for other in others:
            if (self.turns[other].session, self.turns[other].path) != (turn.session, turn.path):
                return
            yield other


def _is_readback(turn: Turn, memory_paths: MemoryPaths) -> bool:
    if turn.kind != "result" or turn.speaker_kind != "tool" or turn.speaker.lower() in FILE_CHANGING_TOOLS:
        return False
    return turn.speaker in MEMORY_TOOLS or memory_paths.mentioned_in(turn.target)


def _can_be_evidence(turn: Turn) -> bool:
    is_receipt = turn.kind == "result" and turn.speaker.lower() in FILE_CHANGING_TOOLS
    return turn.kind in ("say", "result") and turn.speaker_kind != "runtime" and not is_receipt
