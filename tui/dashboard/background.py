"""Asks the engine off the screen's thread, and hands the answer back on it."""

import asyncio
from collections.abc import Callable, Generator
from contextlib import contextmanager
from typing import TypeVar

from textual.dom import DOMNode

from ...audit import MemauditError
from .widgets.notices import Notice

Answer = TypeVar("Answer")

# While a key is held down or a word is being typed, only the last question is worth putting.
WHILE_MOVING = 0.04
WHILE_TYPING = 0.12
# The footer only describes the keys, and can wait until the cursor has stopped.
UNTIL_AT_REST = 0.25


def ask(
    node: DOMNode, group: str, question: Callable[[], Answer], then: Callable[[Answer], object], *, delay: float = 0
) -> None:
    """A newer question of the same group replaces an unanswered one; within `delay`, before it is even put."""

    async def work() -> None:
        await asyncio.sleep(delay)
        with reported(node):
            then(await asyncio.to_thread(question))

    node.run_worker(work, group=group, exclusive=True)  # pyright: ignore[reportArgumentType]


@contextmanager
def reported(node: DOMNode) -> Generator[None]:
    """A failure becomes a message, and the dashboard lives on."""
    try:
        yield
    except Exception as error:
        cause = str(error) if isinstance(error, MemauditError) else f"{type(error).__name__}: {error}"
        node.app.post_message(Notice(cause, "That failed", is_error=True))
