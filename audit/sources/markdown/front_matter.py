"""The YAML block at the top of a Markdown file."""

import re

import yaml

from ..records import Record, as_record

_FIELD = re.compile(r"\s*([A-Za-z_][\w-]*):\s*(.*)")
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # every value stays a string, and no tag builds an object


def read_front_matter(lines: list[str]) -> tuple[Record, int]:
    """The fields, with those under `metadata` lifted to the top, and the index of the first line after them."""
    if len(lines) < 3 or lines[0].strip() != "---" or not _FIELD.match(lines[1]):
        return {}, 0
    end = next((at for at in range(1, len(lines)) if lines[at].strip() == "---"), None)
    if end is None:
        return {}, 0
    try:
        fields = as_record(yaml.load("\n".join(lines[1:end]), _LOADER))
    except (yaml.YAMLError, RecursionError):
        # Runtimes write values with an unquoted ": ", which is not YAML.
        fields = {field[1]: field[2] for line in lines[1:end] if (field := _FIELD.match(line))}
    return {**fields, **as_record(fields.get("metadata"))}, end + 1
