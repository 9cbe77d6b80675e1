"""Tells what a person pasted into a message, such as a log or a stack trace, from their own words."""

import re
from functools import lru_cache

MIN_CHARS = 60

_FENCED = r"```(?s:.*?)(?:```|\Z)"
_MACHINE_LINE = r"""^[ \t]*(?:
    \[?\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d | \[?\d\d:\d\d:\d\d | \[?(?:DEBUG|INFO|WARN(?:ING)?|ERROR|FATAL|FAIL(?:ED)?)\b
    | at\ \S.*(?::\d+|\))[ \t]*$ | File\ ".*",\ line\ \d+.*(?:\n[ \t]{4}.*)* | Traceback\ \( | Caused\ by:
    | [\w.]*(?:Error|Exception|Warning)(?:\ \[\w+\])?: | (?:error|warning|fatal|panic)(?:\[\w+\])?: | npm\ ERR!
    | [\w./\\-]+\.\w{1,4}:\d+ | \$\ \S | \#\d+\ +0x | -->\ \S+:\d | \d+[ \t]*[|→] | [{}\]],?[ \t]*$ | "[\w-]+":
).*"""
_PASTED = re.compile(f"{_FENCED}|{_MACHINE_LINE}", re.MULTILINE | re.VERBOSE)


@lru_cache(maxsize=2048)
def own_words(message: str) -> str:
    """The message with what was pasted blanked out, so that positions in it still hold."""
    if len(message) < MIN_CHARS or "\n" not in message:
        return message
    return _PASTED.sub(lambda pasted: " " * len(pasted[0]), message)
