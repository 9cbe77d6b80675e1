"""Two statements side by side, and the verdict that the later one overturns the earlier."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from ..language.words import language_of
from .docket import Docket
from .statement import Statement

ClashKind = Literal["value", "ended", "settled", "reversed"]

# The strengths from which a clash is reported at all, and is worth a person's time.
MIN_STRENGTH, CONVINCING = 0.46, 0.5


@dataclass
class Pair:
    """`old` is a standing claim. `new` came later, or at a time that cannot be told from it."""

    docket: Docket
    old: Statement
    new: Statement
    meaning: float = 0.0
    """The cosine of their embeddings; 0 without models."""
    contradiction: float | None = None
    """What the entailment model says, if it was asked."""

    @cached_property
    def words(self) -> float:
        return self.docket.closeness(self.old, self.new)

    @property
    def closeness(self) -> float:
        """How likely the two are about one thing."""
        return max(self.words, (self.words + self.meaning) / 2)

    @cached_property
    def shared(self) -> frozenset[str]:
        """The terms that the two have in common, in their own words or in the owner's."""
        old, new = (frozenset().union(*(one.topic for one in side.versions)) for side in (self.old, self.new))
        return frozenset(filter(self.docket.weight, old & new))

    @property
    def are_siblings(self) -> bool:
        """Whether they stand under one heading of one file."""
        old, new = self.old.memory, self.new.memory
        return old is not None and new is not None and (old.path, old.context) == (new.path, new.context)

    @property
    def new_is_logged(self) -> bool:
        return self.new.memory is not None and not self.new.memory.standing

    @property
    def is_outsiders(self) -> bool:
        """Whether the new statement is a stranger's, who can report a value but not change the owner's rules."""
        said = self.new.original.turn
        return said is not None and said.speaker_kind in ("outsider", "bot")

    @property
    def is_english(self) -> bool:
        """Both models know no other language."""
        return language_of(self.old.text) == language_of(self.new.text) == "en"

    @property
    def is_ordered(self) -> bool:
        return bool(self.old.ts and self.new.ts and self.old.ts < self.new.ts)

    @property
    def is_said(self) -> bool:
        """Whether the new statement is the owner's own, or comes from something said."""
        return self.new.turn is not None or self.new.source is not None


@dataclass
class Clash:
    pair: Pair
    kind: ClashKind
    strength: float
    """From 0 to 1."""
    edit_failed: bool = False
    """Whether the agent tried to make the change."""
    is_by_name: bool = False
    """Whether it rests on a name, which any number of claims may use."""


def strength(score: float, needed: float) -> float:
    """`CONVINCING` for a score that just reaches what is needed."""
    return score / (score + needed)
