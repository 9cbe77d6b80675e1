"""Recognises erased text without keeping it, and blanks it out."""

import hashlib
import re
import secrets
from dataclasses import dataclass, field
from typing import Any, TypeVar

import msgspec
import numpy as np

from ..model import Memory, Turn
from ..store.record import Record

Item = TypeVar("Item")

ERASED = "[erased]"
# These say where a thing is or what kind it is, and blanking them would break it.
STRUCTURAL_FIELDS = frozenset(
    {
        "id",
        "path",
        "scope",
        "session",
        "kind",
        "mode",
        "form",
        "speaker_kind",
        "ts",
        "validated",
        "expires",
        "written",
        "revalidated",
    }
    | {
        "provenance",
        "method",
        "fault",
        "target_id",
        "write_id",
        "searched_id",
        "basis",
        "role",
        "format",
        "fingerprint",
    }
)


@dataclass(frozen=True)
class Mark:
    """A text, by its length, a weak sum that finds candidates fast, and a salted digest that confirms them."""

    length: int
    checksum: int
    salt: str
    digest: str
    is_name: bool = False
    """A speaker's name or id: it matches whole words only, and all that the speaker said goes with it."""

    @classmethod
    def of(cls, text: str, *, is_name: bool = False) -> "Mark":
        folded, salt = _folded(text.strip()), secrets.token_hex(8)
        return cls(len(folded), int(_running_sums(folded)[-1]), salt, _digest(salt, folded), is_name)


@dataclass
class Erasure:
    marks: list[Mark] = field(default_factory=list[Mark])
    turn_ids: list[str] = field(default_factory=list[str])


class Redactor:
    def __init__(self, erasures: list[Erasure]) -> None:
        self._marks = [mark for erasure in erasures for mark in erasure.marks]
        self._turn_ids = {turn_id for erasure in erasures for turn_id in erasure.turn_ids}
        self._shortest = min((mark.length for mark in self._marks), default=None)

    @classmethod
    def load(cls, record: Record) -> "Redactor | None":
        erasures = [msgspec.json.decode(row[0], type=Erasure) for row in record.rows("SELECT content FROM erasures")]
        return cls(erasures) if erasures else None

    def text(self, text: str) -> str:
        if self._shortest is None or len(text) < self._shortest:
            return text
        folded, kept, position = _folded(text), [], 0
        for start, end in sorted(self._spans(folded, self._marks), key=lambda span: (span[0], -span[1])):
            if start >= position:
                kept += [text[position:start], ERASED]
            position = max(position, end)
        return "".join(kept) + text[position:]

    def turn(self, turn: Turn) -> Turn:
        names = [mark for mark in self._marks if mark.is_name]
        is_theirs = any(
            (0, len(name)) in self._spans(_folded(name), names) for name in (turn.speaker, turn.sender_id) if name
        )
        turn = self.item(turn)
        if is_theirs or turn.id in self._turn_ids:
            turn.text = ERASED
        if is_theirs:
            turn.speaker, turn.sender_id = ERASED, ""
        return turn

    def memory(self, memory: Memory) -> Memory:
        redacted = self.item(memory)
        if redacted.text != memory.text:
            redacted.raw = redacted.text  # the source lines may hold it wrapped or marked up
            redacted.standing = memory.standing and redacted.text != ERASED
        return redacted

    def item(self, item: Item) -> Item:
        """A copy of any dataclass, with every text in it redacted."""
        return msgspec.convert(self._walk(msgspec.to_builtins(item)), type(item))

    def _walk(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: item if key in STRUCTURAL_FIELDS else self._walk(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self._walk(item) for item in value]
        return self.text(value) if isinstance(value, str) else value

    @staticmethod
    def _spans(folded: str, marks: list[Mark]) -> list[tuple[int, int]]:
        sums = _running_sums(folded)
        return [
            (start, start + mark.length)
            for mark in marks
            if mark.length <= len(folded)
            for start in np.flatnonzero(sums[mark.length :] - sums[: -mark.length] == mark.checksum).tolist()
            if _digest(mark.salt, folded[start : start + mark.length]) == mark.digest
            if not (
                mark.is_name
                and re.search(r"[a-z0-9]", folded[max(start - 1, 0) : start] + folded[start + mark.length :][:1])
            )
        ]


def _folded(text: str) -> str:
    """Of the same length, whatever its case and wherever its lines break."""
    return re.sub(r"\s", " ", text.replace("İ", "i").lower().replace("ς", "σ"))


def _running_sums(folded: str) -> np.ndarray:
    codes = np.frombuffer(f"\0{folded}".encode("utf-32-le", "replace"), np.uint32)
    return np.cumsum(codes * codes * np.uint32(40_503) >> 7, dtype=np.uint16)


def _digest(salt: str, folded: str) -> str:
    return hashlib.sha256((salt + folded).encode("utf-8", "replace")).hexdigest()
