"""Plain `{role, content}` chat logs: JSON Lines, one JSON array, or objects that hold `messages`."""

from .contract import Reader, Reading, SourceFile
from .conversation import RUNTIME, Conversation, Event, tool_speaker
from .documents import Document
from .fields import read_time
from .records import (
    Record,
    any_case,
    as_list,
    as_record,
    content_text,
    first_text,
    handle_record,
    head_has_keys,
    parse_json,
    read_text,
)
from .roles import settle_lone_person, speaker_for_role


class _ChatLog:
    def __init__(self, file: SourceFile, reading: Reading) -> None:
        self._reading = reading
        self._conversation = Conversation(reading, file.location.stem)
        self._document = Document(read_text(file, reading), reading)

    def read(self) -> None:
        self._document.each_record(self._add, lambda record: "role" in record or "messages" in record)

    def _add(self, record: Record, line: int) -> None:
        conversation, record = self._conversation, any_case(record)
        session = first_text(record, "session", "session_id", "sessionId", "conversation_id")
        if "messages" in record:
            conversation.session = session or first_text(record, "id") or conversation.session
            for message in as_list(record["messages"]):
                handle_record(message, line, self._reading, self._add)
            return
        conversation.session = session or conversation.session
        line = self._document.line_of(record, ("role", "content"), line)
        if not record.get("role"):
            self._reading.skip(line, "the message has no role")
        elif record.keys().isdisjoint(("content", "tool_calls", "function_call")):
            self._reading.skip(line, "the message has no `content`")
        else:
            self._add_message(record, line)

    def _add_message(self, message: Record, line: int) -> None:
        conversation = self._conversation
        text = content_text(message.get("content"))
        ts = read_time(first_text(message, "timestamp", "ts", "time", "created_at", "date"), line, self._reading)
        event = Event(line, ts, message_id=first_text(message, "id", "msg_id", "message_id"))
        role, call_id = str(message["role"]), first_text(message, "tool_call_id")
        speaker = speaker_for_role(role, first_text(message, "name") or conversation.tool_of(call_id))
        if role.strip().lower() in ("tool", "function"):
            failed = bool(message.get("is_error")) or text.lstrip().lower().startswith("error")
            conversation.result(event, call_id, speaker, text, failed=failed)
        else:
            conversation.say(event, speaker, text, "prompt" if speaker is RUNTIME else "say")
        for call in map(as_record, as_list(message.get("tool_calls"))):
            function = as_record(call.get("function"))
            conversation.call(event, first_text(call, "id"), first_text(function, "name"), _arguments(function))
        for block in map(as_record, as_list(message.get("content"))):
            self._add_tool_block(block, event)

    def _add_tool_block(self, block: Record, event: Event) -> None:
        conversation = self._conversation
        if block.get("type") == "tool_use":
            conversation.call(event, first_text(block, "id"), first_text(block, "name"), as_record(block.get("input")))
        elif block.get("type") == "tool_result":
            call_id, text = first_text(block, "tool_use_id"), content_text(block.get("content"))
            speaker = tool_speaker(conversation.tool_of(call_id))
            conversation.result(event, call_id, speaker, text, failed=bool(block.get("is_error")))


def _arguments(function: Record) -> Record:
    arguments = function.get("arguments")
    return as_record(parse_json(arguments or "{}") if isinstance(arguments, str) else arguments)


def _read(file: SourceFile, reading: Reading) -> None:
    _ChatLog(file, reading).read()
    settle_lone_person(reading.turns)


def _claims(file: SourceFile) -> bool:
    return head_has_keys(file, "role|Role|ROLE", "content|Content|CONTENT")


READER = Reader("chat-log", _claims, _read, fallback=True)
