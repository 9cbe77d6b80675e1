"""A line's label and the rest of it: `Port: 8410`, `**Kiln** - on order`, or a table row's first cell."""

import re

MAX_LABEL_CHARS = 80

_MARKUP = re.compile(r"\*\*|__|~~")
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()]*\)")
_LEAD = re.compile(r"^(?:\[[ xX]\]|[^\w`\"“@#$£€¥(~])+")
_SEPARATOR = re.compile(r":(?= |$)|：| [-–—|]+ |—")


def without_markup(text: str) -> str:
    """Emphasis, links' targets, and the box or emoji that leads the line."""
    return _LEAD.sub("", _MARKUP.sub("", _LINK.sub(r"\1", text))).strip()


def split_label(text: str) -> tuple[str, str]:
    """With no label, the first is empty."""
    bare = without_markup(text)
    separator = _SEPARATOR.search(bare, 0, MAX_LABEL_CHARS)
    return (bare[: separator.start()].strip(), bare[separator.end() :].strip()) if separator else ("", bare)
