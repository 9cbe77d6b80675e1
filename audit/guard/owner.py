"""What the owner said, which may go into memory even if a page says the same."""

import json
import os
import re
from collections.abc import Iterator

from .outside import split_marked

MAX_TRANSCRIPT_BYTES = 20_000_000

_RUNTIME_OPENINGS = ("<command-", "<local-command-", "<task-notification>", "<bash-", "<channel", "Stop hook feedback:")
_RUNTIME_TAG = re.compile(r"<(system-reminder|ide_opened_file|ide_selection)>.*?(?:</\1>|\Z)", re.DOTALL)
_COMMAND_ARGUMENTS = re.compile(r"<command-args>((?:(?!<command-args>).)*?)</command-args>", re.DOTALL)


def owner_words(transcript: object, handed_over: object) -> Iterator[str]:
    """From a Claude Code transcript, and from the messages that the OpenClaw plugin hands over."""
    for message in map(str, handed_over if isinstance(handed_over, list) else ()):
        if "Forwarded message context" not in message:
            yield split_marked(message, context=True)[0]
    if not (isinstance(transcript, str) and os.path.isfile(transcript)):
        return
    try:
        with open(transcript, "rb") as file:
            file.seek(max(0, os.path.getsize(transcript) - MAX_TRANSCRIPT_BYTES))
            lines = [line for line in file if b'"user"' in line or b'"queued_command"' in line]
    except OSError:
        return
    for line in lines:
        try:
            yield _typed(line)
        except (AttributeError, KeyError, TypeError, ValueError, RecursionError):
            continue  # half written, or of a shape that proves nothing


def _typed(line: bytes) -> str:
    record = json.loads(line)
    if record["type"] == "attachment" and record["attachment"]["type"] == "queued_command":
        record |= record["attachment"]
        content = record["prompt"]
    else:
        content = record["message"]["content"] if record["type"] == "user" else ""
    origin = (record.get("origin") or {}).get("kind")
    is_person = origin == "human" if origin else not record.get("isMeta")
    if not is_person or record.get("isCompactSummary") or record.get("isSidechain"):
        return ""
    if not isinstance(content, str):
        if any(block["type"] == "tool_result" for block in content):
            return ""
        content = "\n".join(block.get("text", "") for block in content)
    words = _RUNTIME_TAG.sub("", content).strip()
    if words.startswith("<command-"):
        return "\n".join(_COMMAND_ARGUMENTS.findall(words))
    return "" if words.startswith(_RUNTIME_OPENINGS) else words
