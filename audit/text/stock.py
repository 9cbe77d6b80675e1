"""The lines that a runtime puts in every new workspace. They are known by digest, so none of their text is here."""

import hashlib
import re
from functools import cache
from pathlib import Path

# A short line, such as "Read `SOUL.md`", could as well be the owner's.
MIN_LETTERS = 20

_NO_LETTER = re.compile(r"[\W_]+")


def line_digest(text: str) -> str:
    """Blind to markup, which formatters change. Empty for a short line."""
    letters = _NO_LETTER.sub("", text).casefold()
    return hashlib.blake2b(letters.encode(), digest_size=8).hexdigest() if len(letters) >= MIN_LETTERS else ""


def is_stock(text: str) -> bool:
    return line_digest(text) in _digests()


@cache
def _digests() -> frozenset[str]:
    return frozenset(Path(__file__).with_name("stock_lines.txt").read_text("ascii").split())
