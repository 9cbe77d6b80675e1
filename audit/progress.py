"""How the engine, which never prints, says what it is doing."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")

Progress = Callable[[str, int, int], None]
"""Called with the stage, the steps done, and the steps in all (0 if that is not known)."""


def silent(_stage: str, _done: int, _total: int) -> None:
    """The progress of a caller who does not ask."""


def tracked(items: Sequence[Item], stage: str, progress: Progress) -> Iterator[Item]:
    for done, item in enumerate(items):
        progress(stage, done, len(items))
        yield item
