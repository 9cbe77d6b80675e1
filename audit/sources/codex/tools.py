"""Codex's tool calls in the spelling that `file_writes` knows, and their results."""

import re
import shlex
from contextlib import suppress
from typing import Any

from ..conversation import Speaker, tool_speaker
from ..records import Record, as_list, as_record, as_text, content_text, first_text, parse_json

SHELL_TOOLS = ("exec_command", "shell_command", "shell", "local_shell", "container.exec")
AGENT_TOOLS = ("spawn_agent", "wait", "wait_agent", "send_input", "close_agent")
NOTE_TOOL = "add_ad_hoc_note"
NOTES_FOLDER = "memories/extensions/ad_hoc/notes"

_HEADER = re.compile(
    r"((?:(?:Chunk ID|Wall time|Exit code|Process |Original token count|Total output lines)[^\n]*+\n)++)Output:\n?"
)
_EXIT_CODE = re.compile(r"(?:exited with code|Exit code:) (-?\d+)")
_REFUSAL = re.compile(r"(?:[\w ]{0,40} )?(?:failed|error|rejected|aborted|denied|unsupported|invalid)\b", re.IGNORECASE)


def read_call(item: Record) -> tuple[Speaker, str, Record]:
    """Who will answer, the tool, and its arguments."""
    name = first_text(item, "name") or "local_shell"
    namespace, arguments = first_text(item, "namespace"), _arguments(item)
    if name in SHELL_TOOLS:
        return Speaker(name, "tool"), "shell", {**arguments, "command": _script(arguments.get("command"))}
    if namespace.startswith("mcp") or "__" in name:
        return Speaker(name, "outsider"), " ".join(filter(None, ("mcp", namespace, name))), arguments
    if name.endswith(NOTE_TOOL):
        note = {"path": f"{NOTES_FOLDER}/{first_text(arguments, 'filename')}", "content": arguments.get("note")}
        return Speaker(name, "tool"), "append", note
    if namespace == "memories":
        return Speaker("memory_get", "tool"), "memory_get", arguments
    return Speaker(name, "agent") if name in AGENT_TOOLS else tool_speaker(name), name, arguments


def read_output(output: Any) -> tuple[str, bool]:
    """The text, and whether the call failed. There is no flag for that."""
    text = content_text(output.get("content") if isinstance(output, dict) else output)
    if text.startswith('{"output"'):
        with suppress(ValueError):
            old_style = as_record(parse_json(text))
            return first_text(old_style, "output"), bool(as_record(old_style.get("metadata")).get("exit_code"))
    if header := _HEADER.match(text):
        code = _EXIT_CODE.search(header[1])
        return text[header.end() :], code is not None and code[1] != "0"
    return text, bool(_REFUSAL.match(text)) or as_record(output).get("success") is False


def _arguments(item: Record) -> Record:
    if "arguments" not in item:
        return as_record(item.get("action")) or {"input": item.get("input")}
    try:
        return as_record(parse_json(item["arguments"]) if isinstance(item["arguments"], str) else item["arguments"])
    except ValueError:  # the model wrote them badly, and the result says so
        return {}


def _script(command: Any) -> str:
    words = [as_text(word) for word in as_list(command)]
    is_script = len(words) == 1 or (len(words) > 1 and words[-2].lower() in ("-c", "-lc", "-command", "apply_patch"))
    return words[-1] if is_script else shlex.join(words)
