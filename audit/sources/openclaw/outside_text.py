"""Takes the runtime's own wrapping off text that came from outside."""

import re

from ..records import as_record, parse_json

MARKER = "<<<EXTERNAL_UNTRUSTED_CONTENT"

_WRAPPED = re.compile(
    r"<<<EXTERNAL_UNTRUSTED_CONTENT[^>\n]*>>>\n?(.*?)(?:<<<END_EXTERNAL_UNTRUSTED_CONTENT[^>\n]*>>>|\Z)", re.DOTALL
)
_FROM = re.compile(r"^From: (.+)$", re.MULTILINE)


def unwrap(text: str) -> tuple[str, str]:
    """The outside words alone, and who sent them if the wrapper says."""
    senders: list[str] = []
    bodies: list[str] = []
    for wrapped in _WRAPPED.findall(text):
        header, divider, body = wrapped.partition("---\n")
        senders += _FROM.findall(header) if divider else []
        subjects = re.findall(r"^Subject: .+$", header, re.MULTILINE)
        bodies.append("\n".join([*subjects, body.strip()]) if divider else wrapped.strip())
    return "\n".join(bodies) if bodies else text, senders[0].strip() if senders else ""


def result_text(text: str) -> str:
    """A web tool's result is JSON around the page: give the page."""
    try:
        result = parse_json(text) if text.lstrip().startswith("{") else None
    except ValueError:
        result = None
    if result is None:
        return unwrap(text)[0]
    page = as_record(result).get("text")
    return unwrap(page)[0] if isinstance(page, str) else "\n".join(_strings(result))


def _strings(value: object) -> list[str]:
    if isinstance(value, dict | list):
        return [text for item in (value.values() if isinstance(value, dict) else value) for text in _strings(item)]
    return [unwrap(str(value))[0]] if value is not None else []
