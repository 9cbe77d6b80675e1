"""Finds keys, passwords, card and identity numbers, and masks them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

MASK = "•"
CHARS_LEFT_SHOWING = 4

_PLACEHOLDER = re.compile(
    r"x{4}|\*{3}|\.{3}|…|•|[<>{}$\[\]]|example|redacted|your[_-]|placeholder|^[~./]|^(?-i:[A-Z_]+)$|://", re.I
)


@dataclass(frozen=True)
class Secret:
    kind: str
    start: int
    end: int


def _passes_luhn(written: str) -> bool:
    digits = [int(char) for char in reversed(written) if char.isdigit()]
    return sum(sum(divmod(digit * (1 + at % 2), 10)) for at, digit in enumerate(digits)) % 10 == 0


def _is_chinese_id(written: str) -> bool:
    total = sum(int(char) * pow(2, 17 - at, 11) for at, char in enumerate(written[:17]))
    return "10X98765432"[total % 11] == written[17].upper()


def _is_real_key(value: str) -> bool:
    return not re.search(r"(?i)x{6}|\.{3}", value) and any(map(str.isdigit, value))


def _looks_chosen(value: str) -> bool:
    """A word such as "required" or "1Password" follows "password:" as often as a password does."""
    has_variety = any(map(str.isdigit, value)) or re.search(r"[!@#%^&*+]|[a-z][A-Z]", value)
    return bool(has_variety) and not _PLACEHOLDER.search(value) and value.lower() != "1password"


_SAYS = r"[*_`\"' ]{0,3}(?:[:=：]|\bis\b|\blà\b|是)[*_`\"' ]{0,4}"
# The last group of each pattern is the secret itself.
_KINDS: list[tuple[str, re.Pattern[str], Callable[[str], bool]]] = [
    (kind, re.compile(pattern), is_real)
    for kind, pattern, is_real in (
        ("a private key", r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----\s*([A-Za-z0-9+/=\s]{20,})", bool),
        (
            "an API key",
            r"(?<![\w-])((?:sk-|[sr]k_live_|gh[pousr]_|github_pat_|glpat-|xox[abpr]-|hf_|npm_|AIza)[\w-]{20,}|A[KS]IA[0-9A-Z]{16})",
            _is_real_key,
        ),
        ("a token", r"(?<![\w-])(eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,}|\d{8,10}:AA[\w-]{30,})", bool),
        ("a password", r"://[^\s/:@]{1,64}:([^\s/@]{4,128})@", lambda value: not _PLACEHOLDER.search(value)),
        (
            "a password",
            rf"(?i)(?:pass(?:word|wd|phrase|code)|\bpin\b|mật khẩu|密码){_SAYS}([!#-&(-+\--_a-~]{{4,128}})",
            _looks_chosen,
        ),
        ("an API key", rf"(?i)(?:(?:api|access|secret)[ _-]?key|secret|token){_SAYS}([\w+/=-]{{20,}})", _looks_chosen),
        ("a token", r"\bBearer ([\w.+/=-]{20,})", _looks_chosen),
        ("a card number", r"(?<![\w.:/-])((?:4\d|5[1-5]|3[47]|6[025])\d\d(?:[ -]?\d){11,12})(?![\w-])", _passes_luhn),
        ("an identity number", r"(?<![\w-])((?!000|666|9)\d{3}-\d\d-\d{4})(?![\w-])", bool),
        ("an identity number", r"(?<!\d)(\d{6}(?:19|20)\d{9}[\dXx])(?![\dA-Za-z])", _is_chinese_id),
        (
            "an identity number",
            r"(?i)(?:cccd|cmnd|căn cước|passport(?: no\.?| number)?)\W{1,6}([A-Z]{0,2}\d{7,12})\b",
            bool,
        ),
    )
]
_MAY_HOLD_ONE = re.compile(r"(?i)\d{3}|[\w+/-]{20}|pass|pin|://|mật|密码")


def find_secrets(text: str) -> Iterator[Secret]:
    for kind, pattern, is_real in _KINDS if _MAY_HOLD_ONE.search(text) else ():
        for found in pattern.finditer(text):
            if is_real(value := found[1].rstrip(".")):
                yield Secret(kind, found.start(1), found.start(1) + len(value))


def masked(text: str) -> str:
    """Of the same length, so that positions in the text still hold. A long secret keeps its start, to know it by."""
    secrets = list(find_secrets(text))
    if not secrets:
        return text
    chars = list(text)
    for secret in secrets:
        start = secret.start + (CHARS_LEFT_SHOWING if secret.end - secret.start >= 20 else 0)
        chars[start : secret.end] = re.sub(r"\S", MASK, text[start : secret.end])
    return "".join(chars)
