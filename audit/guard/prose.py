"""Tells prose, which can be reworded, from an address or a command, which cannot."""

import re

from .folding import letters

MIN_PLAIN_WORDS = 5
MIN_UNSPACED_LETTERS = 15

_TECHNICAL = re.compile(r"[/\\@=|${}]|&&|[^\W_][._:]+[^\W_]|^\W*--?\w")
_PROGRAM = re.compile(
    r"\W*(?:sudo|curl|wget|git|gh|npm|npx|pnpm|yarn|pipx?|uvx?|python3?|docker|kubectl|cargo|brew|apt(?:-get)?"
    r"|systemctl|ssh|aws|gcloud|terraform|conda|bash) "
)
_SENTENCE_WORD = re.compile(r" (?:the|an?|to|and|of|is|are|you|your|for|with|that|this|must|always|never) ")


def is_prose(run: str) -> bool:
    # Thai, Lao, Burmese, Khmer, Japanese and Chinese put no spaces between words.
    unspaced = sum("\u0e00" <= char <= "\u109f" or "\u1780" <= char <= "\u17ff" or _is_han(char) for char in run)
    if unspaced >= MIN_UNSPACED_LETTERS:
        return True
    if _PROGRAM.match(run) and not _SENTENCE_WORD.search(run):
        return False
    words = [word for word in run.split() if letters(word)]
    plain = [word for word in words if not _TECHNICAL.search(word) and not letters(word).isdigit()]
    return len(plain) >= MIN_PLAIN_WORDS or len(plain) == len(words) > 1


def _is_han(char: str) -> bool:
    return "\u3040" <= char <= "\u9fff"
