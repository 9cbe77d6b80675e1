"""Asks the engine off the screen's thread, and hands the answer back on it."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from textual.dom import DOMNode

from ...audit import MemauditError
from ..render.text import excerpt

Answer = TypeVar("Answer")


def ask(node: DOMNode, group: str, question: Callable[[], Answer], then: Callable[[Answer], object]) -> None:
    """A newer question of the same group replaces an unanswered one. A failure becomes a message."""

    async def work() -> None:
        try:
            then(await asyncio.to_thread(question))
        except Exception as error:  # the dashboard lives on, whatever went wrong
            cause = str(error) if isinstance(error, MemauditError) else f"{type(error).__name__}: {error}"
            node.app.notify(excerpt(cause, 600), title="That failed", severity="error", timeout=12, markup=False)

    node.run_worker(work, group=group, exclusive=True)  # pyright: ignore[reportArgumentType]
