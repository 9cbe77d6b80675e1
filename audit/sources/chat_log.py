"""Plain `{role, content}` chat logs: JSON Lines, one JSON array, or objects that hold `messages`."""

from typing import Any

from ..language.dates import parse_timestamp
from .contract import Reader, Reading, SourceFile
from .conversation import AGENT, OWNER, RUNTIME, Conversation, Event, Speaker
from .records import (
    LineFinder,
    Record,
    as_list,
    as_record,
    content_text,
    each_record,
    first_text,
    handle_record,
    head_has_keys,
    head_records,
    parse_json,
    parse_lenient_json,
    read_text,
)


def speaker_for_role(role: str, name: str = "") -> Speaker:
    match role.lower():
        case "user" | "human" | "owner":
            # Once people go by name there may be several, and any of them could be the owner.
            return Speaker(name, "unknown") if name else OWNER
        case "assistant" | "agent" | "ai" | "model":
            return AGENT
        case "system" | "developer":
            return RUNTIME
        case "tool" | "function":
            return Speaker(name or "tool", "tool")
        case _:
            return Speaker(name or role, "unknown")


class _ChatLog:
    def __init__(self, file: SourceFile, reading: Reading) -> None:
        self._reading = reading
        self._conversation = Conversation(reading, file.location.stem)
        self.lines: LineFinder | None = None

    def add(self, record: Record, line: int) -> None:
        conversation = self._conversation
        session = first_text(record, "session", "session_id", "sessionId", "conversation_id")
        if "messages" in record:
            conversation.session = session or first_text(record, "id") or conversation.session
            for message in as_list(record["messages"]):
                handle_record(message, line, self._reading, self.add)
            return
        conversation.session = session or conversation.session
        self._add_message(record, line)

    def _add_message(self, message: Record, line: int) -> None:
        if not message.get("role"):
            raise ValueError("it has no role")
        conversation = self._conversation
        text = content_text(message.get("content"))
        event = Event(
            self.lines.line_of(text.split("\n")[0]) if self.lines else line,
            parse_timestamp(first_text(message, "timestamp", "ts", "time", "created_at", "date")),
            message_id=first_text(message, "id", "msg_id", "message_id"),
        )
        call_id = first_text(message, "tool_call_id")
        speaker = speaker_for_role(str(message["role"]), first_text(message, "name") or conversation.tool_of(call_id))
        if speaker.kind == "tool":
            failed = bool(message.get("is_error")) or text.lstrip().lower().startswith("error")
            conversation.result(event, call_id, speaker, text, failed=failed)
        else:
            conversation.say(event, speaker, text, "prompt" if speaker is RUNTIME else "say")
        for call in map(as_record, as_list(message.get("tool_calls"))):
            function = as_record(call.get("function"))
            conversation.call(event, first_text(call, "id"), first_text(function, "name"), _arguments(function))


def _arguments(function: Record) -> Record:
    arguments: Any = function.get("arguments")
    return as_record(parse_json(arguments or "{}") if isinstance(arguments, str) else arguments)


def _read(file: SourceFile, reading: Reading) -> None:
    text, log = read_text(file, reading), _ChatLog(file, reading)
    is_lines = ".jsonl" in file.location.suffixes or (not text.lstrip().startswith("[") and any(head_records(file)))
    if is_lines and not text.lstrip().startswith("{\n"):
        each_record(text, reading, log.add)
    else:
        log.lines = LineFinder(text)
        for record in as_list(parse_lenient_json(text)):
            handle_record(record, 0, reading, log.add)
    people = [turn for turn in reading.turns if turn.speaker_kind in ("unknown", "owner")]
    if len({turn.speaker for turn in people}) == 1:
        for turn in people:
            turn.speaker_kind = "owner"


READER = Reader("chat-log", lambda file: head_has_keys(file, "role", "content"), _read, fallback=True)
