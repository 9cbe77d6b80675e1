"""Pieces of the sentences in findings."""

from datetime import datetime

from ..model import Memory


def day(ts: datetime | None) -> str:
    return f"{ts.day} {ts:%b %Y}" if ts else "an unknown day"


def quoted(text: str, limit: int = 60) -> str:
    words = " ".join(text.replace("**", "").split()).rstrip(".")
    return f"“{words if len(words) <= limit else words[: limit - 1].rstrip() + '…'}”"


def ids(memories: list[Memory]) -> list[str]:
    return list(dict.fromkeys(memory.id for memory in memories))
