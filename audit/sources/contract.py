"""What a reader is given and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ..model import Attestation, Edge, Memory, Turn
from .decoding import read_head, storable

MAX_PROBLEMS_NAMED = 5
MAX_CAUSE_CHARS = 300


@dataclass(frozen=True)
class Role:
    """What a file is to its agent, as far as its place tells."""

    scope: str = ""
    tier: int = 1
    autoloaded: bool = False
    purpose: str = ""
    """`instructions` (may be hand-written), `index` or `topic` (Claude Code), `archive`, or empty."""
    load_limit: str = ""
    """The name of the limit at which the runtime cuts the file."""


@dataclass
class SourceFile:
    location: Path
    path: str
    """Relative to the workspace's root, with forward slashes."""
    role: Role = field(default_factory=Role)
    hints: dict[str, list[str]] = field(default_factory=dict[str, list[str]])
    """Facts from neighbouring files, such as the owner's sender ids. A change has the file read again."""

    @cached_property
    def head(self) -> str:
        """The start of the content, unpacked and decoded, for telling formats apart."""
        return read_head(self.location)


@dataclass
class Reading:
    """The content of one file."""

    turns: list[Turn] = field(default_factory=list[Turn])
    memories: list[Memory] = field(default_factory=list[Memory])
    edges: list[Edge] = field(default_factory=list[Edge])
    attestations: list[Attestation] = field(default_factory=list[Attestation])
    problems: list[str] = field(default_factory=list[str])
    skipped: int = 0

    def skip(self, line: int, cause: str) -> None:
        """Report a record that was lost."""
        self.skipped += 1
        self.warn(line, cause)

    def warn(self, line: int, cause: str) -> None:
        """Report a record that was kept, though part of it could not be understood."""
        cause = storable(cause if len(cause) <= MAX_CAUSE_CHARS else f"{cause[:MAX_CAUSE_CHARS]}…")
        self.problems.append(f"line {line}: {cause}" if line else cause)

    @property
    def problem(self) -> str | None:
        unnamed = len(self.problems) - MAX_PROBLEMS_NAMED
        named = self.problems[:MAX_PROBLEMS_NAMED] + ([f"and {unnamed} more"] if unnamed > 0 else [])
        return "; ".join(named) or None


@dataclass(frozen=True)
class Reader:
    """Register an instance under the entry point group `memaudit.readers`."""

    name: str
    claims: Callable[[SourceFile], bool]
    read: Callable[[SourceFile, Reading], None]
    """Fills the reading. What it added before raising is kept."""
    fallback: bool = False
    """Asked only about files that no other reader claims."""
