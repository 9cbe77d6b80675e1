"""Two statements side by side, and the verdict that the later one overturns the earlier."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from ..language.change_cues import CHANGE, SHIFT
from ..language.words import language_of
from .docket import Docket
from .statement import Statement

ClashKind = Literal["value", "ended", "settled", "reversed"]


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
    def announces_change(self) -> bool:
        new = self.new.source or self.new
        return (
            self.new.says(CHANGE)
            or CHANGE.search(new.turn.text if new.turn and len(new.turn.text) < 200 else new.text) is not None
        )

    @cached_property
    def hints_at_change(self) -> bool:
        return self.announces_change or (self.new.source or self.new).says(SHIFT)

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
    """From 0 to 1; from one half it is worth a person's time."""
    detail: str = ""
    is_by_name: bool = False
    """Whether it rests on a name, which any number of claims may use."""


def strength(score: float, needed: float) -> float:
    """One half for a score that just reaches what is needed."""
    return score / (score + needed)
