"""Codex transcripts. Display events repeat the conversation, so only the items that the model saw are read."""

import re

from ...language.dates import parse_timestamp
from ..contract import Reader, Reading, SourceFile
from ..conversation import AGENT, OWNER, RUNTIME, Conversation, Event, Speaker
from ..recorded_paths import slug
from ..records import Record, as_list, as_record, content_text, each_record, first_text, head_has_keys, read_text
from .layout import THREAD_ID
from .replay import Replay
from .tools import read_call, read_output

CALLS = ("function_call", "custom_tool_call", "local_shell_call")
OUTPUTS = ("function_call_output", "custom_tool_call_output")
INSTRUCTION_OPENINGS = ("# AGENTS.md", "<INSTRUCTIONS>", "<user_instructions>", "<skill>")
RUNTIME_OPENINGS = (
    "<environment_context>",
    "<turn_aborted>",
    "<subagent_notification>",
    "<goal_context>",
    "<recommended_plugins>",
    "<codex_internal_context",
    "<user_shell_command>",
    "<user_action>",
    "<image",
    "</image>",
)
SUMMARY_OPENING = "Another language model started to solve this problem"

# An editor puts its open files and its selection before what was typed.
_EDITOR_CONTEXT = re.compile(
    r"# (?:Context from my IDE|Files mentioned by).*\n## My request(?: for Codex)?:", re.DOTALL
)
# It records the use of a memory, and not its origin.
_CITATION = re.compile(r"<oai-mem-citation>.*?(?:</oai-mem-citation>|\Z)", re.DOTALL)


class _Rollout:
    def __init__(self, file: SourceFile, reading: Reading) -> None:
        self._file = file
        self._conversation = Conversation(reading, next(iter(THREAD_ID.findall(file.location.name)), file.path))
        self._replay: Replay | None = None
        self._prompter = OWNER
        self._answerers: dict[str, Speaker] = {}
        self.scope = ""

    def add(self, record: Record, line: int) -> None:
        kind, payload = record["type"], as_record(record.get("payload"))
        event = Event(line, parse_timestamp(record.get("timestamp")))
        if kind == "session_meta" and not self._replay:  # a later one is the parent's
            self._start(payload)
        elif self._replay and self._replay.repeats(record):
            return
        elif kind == "turn_context":
            self._conversation.cwd = first_text(payload, "cwd") or self._conversation.cwd
        elif kind == "compacted":
            self._conversation.say(event, RUNTIME, first_text(payload, "message"), "summary")
        elif kind == "response_item":
            self._add_item(payload["type"], payload, event)

    def _start(self, meta: Record) -> None:
        conversation, source = self._conversation, as_record(meta.get("source"))
        conversation.session, conversation.cwd = first_text(meta, "id") or conversation.session, first_text(meta, "cwd")
        self.scope = slug(conversation.cwd)
        spawn = as_record(as_record(source.get("subagent")).get("thread_spawn"))
        parent = first_text(meta, "forked_from_id") or first_text(spawn, "parent_thread_id")
        self._replay = Replay(self._file.location, parent)
        if source.keys() & {"subagent", "internal"}:
            self._prompter = Speaker("parent agent", "agent")
        elif meta.get("source") == "mcp":
            self._prompter = Speaker("calling agent", "bot")

    def _add_item(self, kind: str, item: Record, event: Event) -> None:
        conversation, call_id = self._conversation, first_text(item, "call_id")
        if kind in CALLS:
            self._answerers[call_id], tool, arguments = read_call(item)
            conversation.call(event, call_id, tool, arguments, shown_as=first_text(item, "name"))
        elif kind in OUTPUTS:
            text, failed = read_output(item.get("output"))
            speaker = self._answerers.pop(call_id, Speaker("tool", "tool"))
            conversation.result(event, call_id, speaker, text, failed=failed)
        elif kind == "message" and item["role"] == "user":
            self._add_prompt([content_text(block).strip() for block in as_list(item.get("content"))], event)
        elif kind == "message" and item["role"] == "assistant":
            conversation.say(event, AGENT, _CITATION.sub("", content_text(item.get("content"))))
        elif kind == "message":
            conversation.say(event, RUNTIME, content_text(item.get("content")), "prompt")

    def _add_prompt(self, blocks: list[str], event: Event) -> None:
        say, typed = self._conversation.say, list[str]()
        for text in blocks:
            if text.startswith(INSTRUCTION_OPENINGS):
                say(event, RUNTIME, text, "prompt")
            elif text.startswith((*RUNTIME_OPENINGS, SUMMARY_OPENING)):
                say(event, RUNTIME, text, "summary" if text.startswith(SUMMARY_OPENING) else "say")
            elif context := _EDITOR_CONTEXT.match(text):
                say(event, RUNTIME, context[0])
                typed.append(text[context.end() :])
            else:
                typed.append(text)
        say(event, self._prompter, "\n".join(typed))


def _read(file: SourceFile, reading: Reading) -> None:
    rollout = _Rollout(file, reading)
    each_record(read_text(file, reading), reading, rollout.add)
    for turn in reading.turns:
        turn.scope = rollout.scope


def _claims(file: SourceFile) -> bool:
    is_typed = re.search(r'"type":\s*"(?:session_meta|response_item|turn_context)"', file.head[:4096])
    return bool(is_typed) and head_has_keys(file, "payload")


READER = Reader("codex", _claims, _read)
