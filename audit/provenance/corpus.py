"""Tier 0 in memory: every turn in conversation order, with what searching it needs."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cached_property
from itertools import count, groupby
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from ..language.term_index import Documents, Positions, TermIndex
from ..model import Turn
from ..sources.file_writes import FILE_CHANGING_TOOLS
from .paths import MemoryPaths

MEMORY_TOOLS = ("memory_search", "memory_get", "wiki_search", "wiki_get", "search_memory")
PEOPLE = ("owner", "unknown")

Mask = NDArray[np.bool_]


class Corpus:
    """A turn's position in `turns` is how the rest of this package names it."""

    def __init__(self, turns: list[Turn], turn_terms: Documents, memory_paths: MemoryPaths) -> None:
        self.turns = turns
        self.index = TermIndex(turn_terms)
        self.positions = dict(zip(map(attrgetter("id"), turns), range(len(turns)), strict=True))
        self.times = np.array([turn.ts.timestamp() if turn.ts else np.nan for turn in turns], np.float64)
        # A workspace has few voices, so each is judged once and not at every turn.
        self._voices, self._voice_of = _numbered(turns, "kind", "speaker_kind", "speaker")
        self._scopes, self._scope_of = _numbered(turns, "scope")
        self.is_prompt = self._voiced(lambda voice: voice.kind == "prompt")
        self.is_owners = self._voiced(lambda voice: voice.kind == "say" and voice.speaker_kind == "owner")
        self.is_readback = self._voiced(_is_a_tools_answer)
        for position in np.flatnonzero(self.is_readback).tolist():
            turn = turns[position]
            self.is_readback[position] = turn.speaker in MEMORY_TOOLS or memory_paths.mentioned_in(turn.target)
        self.is_evidence = self._voiced(_can_be_evidence) & ~self.is_readback
        self.has_echoes = bool(self.is_prompt.any() or self.is_readback.any())
        self.sessions: dict[str, list[int]] = defaultdict(list)
        self._starts = [0]
        for (session, _), conversation in groupby(turns, attrgetter("session", "path")):
            self._starts.append(self._starts[-1] + len(list(conversation)))
            self.sessions[session] += range(*self._starts[-2:])
        self._scope_masks: dict[str, Mask] = {}
        self._owners: dict[str, list[Turn]] = {}
        self._scope_starts: dict[str, float] = {}
        self._timelines: dict[str, tuple[Positions, memoryview]] = {}
        self._marks = np.zeros(len(turns), bool)

    def get(self, turn_id: str) -> Turn | None:
        position = self.positions.get(turn_id)
        return None if position is None else self.turns[position]

    def where(self, is_wanted: Callable[[Turn], bool]) -> list[int]:
        """The positions of the turns of a kind or speaker. `is_wanted` may look at nothing else."""
        return np.flatnonzero(self._voiced(is_wanted)).tolist()

    @cached_property
    def writes(self) -> list[Turn]:
        return [self.turns[position] for position in self.where(lambda voice: voice.kind == "write")]

    def in_scope(self, scope: str) -> Mask:
        """A project's scope, the slug of a path, takes in its subfolders and worktrees. No scope takes in all."""
        if scope not in self._scope_masks:
            below = (f"{scope}-",) if scope.startswith("-") or scope[1:3] == "--" else ()
            inside = [not scope or one.scope in ("", scope) or one.scope.startswith(below) for one in self._scopes]
            self._scope_masks[scope] = np.array(inside, bool)[self._scope_of]
        return self._scope_masks[scope]

    def between(self, start: datetime, end: datetime, scope: str) -> list[int]:
        """Oldest first."""
        if scope not in self._timelines:
            timed = np.flatnonzero(self.in_scope(scope) & ~np.isnan(self.times))
            timed = timed[np.argsort(self.times[timed], kind="stable")]
            self._timelines[scope] = timed, self.times[timed].data
        positions, times = self._timelines[scope]
        return positions[bisect_left(times, start.timestamp()) : bisect_right(times, end.timestamp())].tolist()

    def owners_in(self, scope: str) -> list[Turn]:
        if scope not in self._owners:
            self._owners[scope] = [self.turns[at] for at in np.flatnonzero(self.is_owners & self.in_scope(scope))]
        return self._owners[scope]

    def start_of(self, scope: str) -> float:
        """The time of a scope's first turn. One with no time could have come at any."""
        if scope not in self._scope_starts:
            times = np.nan_to_num(self.times[self.in_scope(scope)], nan=-np.inf)
            self._scope_starts[scope] = float(times.min(initial=np.inf))
        return self._scope_starts[scope]

    def among(self, positions: Positions, others: Sequence[int]) -> Mask:
        marked = np.asarray(others, np.intp)
        self._marks[marked] = True
        is_among = self._marks[positions]
        self._marks[marked] = False
        return is_among

    def before(self, position: int) -> range:
        """The earlier turns of a conversation, nearest first."""
        return range(position - 1, self._starts[bisect_right(self._starts, position) - 1] - 1, -1)

    def after(self, position: int) -> range:
        return range(position + 1, self._starts[bisect_right(self._starts, position)])

    def previous(self, position: int) -> Turn | None:
        return self.turns[position - 1] if self.before(position) else None

    def next_from_person(self, position: int) -> int | None:
        return next((later for later in self.after(position) if self.turns[later].speaker_kind in PEOPLE), None)

    @cached_property
    def people(self) -> set[str]:
        return {voice.speaker for voice in self._voices if voice.kind == "say" and voice.speaker_kind != "runtime"}

    @cached_property
    def owner_names(self) -> set[str]:
        return {voice.speaker for voice in self._voices if voice.speaker_kind == "owner"}

    def _voiced(self, is_wanted: Callable[[Turn], bool]) -> Mask:
        return np.array(list(map(is_wanted, self._voices)), bool)[self._voice_of]


def _numbered(turns: list[Turn], *fields: str) -> tuple[list[Turn], NDArray[np.int32]]:
    """One turn for each value of the fields, and for every turn the number of the one that is like it."""
    numbers: dict[object, int] = defaultdict(count().__next__)
    numbered = np.fromiter(map(numbers.__getitem__, map(attrgetter(*fields), turns)), np.int32, len(turns))
    return [turns[position] for position in np.unique(numbered, return_index=True)[1].tolist()], numbered


def _is_a_tools_answer(turn: Turn) -> bool:
    return turn.kind == "result" and turn.speaker_kind == "tool" and turn.speaker.lower() not in FILE_CHANGING_TOOLS


def _can_be_evidence(turn: Turn) -> bool:
    is_receipt = turn.kind == "result" and turn.speaker.lower() in FILE_CHANGING_TOOLS
    return turn.kind in ("say", "result") and turn.speaker_kind != "runtime" and not is_receipt
