"""Claude Code transcripts, subagents' included. Read in file order: following parents stops at a compaction."""

import re

from ...language.dates import parse_timestamp
from ..contract import Reader, Reading, SourceFile
from ..conversation import AGENT, OWNER, RUNTIME, UNKNOWN, Conversation, Event, Speaker, tool_speaker
from ..records import (
    Record,
    as_list,
    as_record,
    content_text,
    each_record,
    first_text,
    head_has_keys,
    head_records,
    read_text,
)

RUNTIME_OPENINGS = (
    "<command-name>",
    "<command-message>",
    "<local-command-",
    "<task-notification>",
    "<bash-",
    "[Request interrupted",
    "Stop hook feedback:",
    "Caveat: The messages below",
)
BOOKKEEPING = ("summary", "ai-title", "file-history-snapshot", "queue-operation")
# These return a model's words: a subagent's report, or the agent's own message or task read back.
AGENTS_TOOLS = ("Agent", "Task", "TaskOutput", "SendMessage", "TaskGet", "TaskList", "TaskCreate", "TaskUpdate")
SPEAKERS_BY_ORIGIN = {
    "human": OWNER,
    "channel": Speaker("channel", "outsider"),
    "peer": Speaker("peer agent", "bot"),
    "coordinator": Speaker("coordinator", "bot"),
    "unclassified": UNKNOWN,
}

_RUNTIME_TAG = re.compile(
    r"(?:^|(?<=>))<(system-reminder|ide_opened_file|ide_selection)>.*?(?:</\1>|\Z)", re.DOTALL | re.MULTILINE
)
_TEAMMATE = re.compile(r'\s*<teammate-message teammate_id="([^"]*)"')
_COMMAND_ARGUMENTS = re.compile(r"<command-args>(.*?)(?:</command-args>|\Z)", re.DOTALL)


class _Transcript:
    def __init__(self, file: SourceFile, reading: Reading) -> None:
        self._conversation = Conversation(reading, file.location.stem)
        self._seen: set[str] = set()

    def add(self, record: Record, line: int) -> None:
        conversation = self._conversation
        conversation.session = first_text(record, "sessionId") or conversation.session
        conversation.cwd = first_text(record, "cwd") or conversation.cwd
        uuid = first_text(record, "uuid")
        if uuid and uuid in self._seen:
            return  # a resumed session writes its earlier records again
        self._seen.add(uuid)
        ts = parse_timestamp(record.get("timestamp"))
        # A queued prompt may have no uuid, and a fork must not double it either.
        event = Event(line, ts, uuid or ("queued" if ts else ""), uuid)
        attachment = as_record(record.get("attachment"))
        if record.get("type") == "assistant":
            self._add_reply(record["message"], event)
        elif record.get("type") == "user":
            self._add_user_record(record, event)
        elif attachment.get("type") == "queued_command":
            self._add_prompt({**record, **attachment}, content_text(attachment.get("prompt")), event)

    def _add_reply(self, message: Record, event: Event) -> None:
        content = message.get("content")
        self._conversation.say(
            event, RUNTIME if message.get("model") == "<synthetic>" else AGENT, content_text(content)
        )
        for block in map(as_record, as_list(content)):
            if block.get("type") == "tool_use":
                self._conversation.call(event, block["id"], block["name"], as_record(block.get("input")))

    def _add_user_record(self, record: Record, event: Event) -> None:
        content = record["message"].get("content")
        results = [block for block in map(as_record, as_list(content)) if block.get("type") == "tool_result"]
        outcome = as_record(record.get("toolUseResult"))
        for result in results:
            call_id = first_text(result, "tool_use_id")
            speaker, text = _tool_speaker(self._conversation.tool_of(call_id)), content_text(result.get("content"))
            is_new = outcome.get("type") == "create" or text.startswith("File created successfully")
            self._conversation.result(
                event,
                call_id,
                speaker,
                # A page can spell a reminder out, to pass for the runtime: that is what an audit must see.
                text if speaker.kind == "outsider" else _without_reminder(text),
                failed=bool(result.get("is_error")),
                before="" if is_new else first_text(outcome, "originalFile") or None,
            )
        if not results:
            self._add_prompt(record, content_text(content), event)

    def _add_prompt(self, record: Record, text: str, event: Event) -> None:
        say = self._conversation.say
        if record.get("isCompactSummary"):
            say(event, RUNTIME, text, "summary")
            return
        speaker = _prompt_speaker(record)
        if speaker is OWNER and (teammate := _TEAMMATE.match(text)):
            speaker = Speaker(f"teammate {teammate[1]}", "agent")
        if speaker is not OWNER:
            say(event, speaker, text)
            return
        for tag in _RUNTIME_TAG.finditer(text):
            say(event, RUNTIME, tag[0], "prompt" if tag[1] == "system-reminder" else "say")
        words = _RUNTIME_TAG.sub("", text).strip()
        if words.startswith(RUNTIME_OPENINGS):
            say(event, RUNTIME, _COMMAND_ARGUMENTS.sub("", words))
            words = "\n".join(_COMMAND_ARGUMENTS.findall(words)) if words.startswith("<command-") else ""
        say(event, OWNER, words)


def _prompt_speaker(record: Record) -> Speaker:
    if record.get("isSidechain"):
        return Speaker("parent agent", "agent")
    if origin := first_text(as_record(record.get("origin")), "kind"):
        return SPEAKERS_BY_ORIGIN.get(origin, RUNTIME)
    return RUNTIME if record.get("isMeta") or record.get("commandMode") == "task-notification" else OWNER


def _tool_speaker(tool: str) -> Speaker:
    """Nothing marks outside text, so the tool's name decides."""
    if tool.startswith("mcp__"):
        return Speaker(tool, "outsider")
    return Speaker(tool, "agent") if tool in AGENTS_TOOLS else tool_speaker(tool)


def _without_reminder(result: str) -> str:
    """The runtime adds its own at the very end."""
    output, opener, reminder = result.rpartition("<system-reminder>")
    return output if opener and reminder.rstrip().endswith("</system-reminder>") else result


def _claims(file: SourceFile) -> bool:
    if ".jsonl" in file.location.suffixes and head_has_keys(file, "parentUuid"):
        return True  # even if the only record is half written
    if ".md" in file.location.suffixes or next(head_records(file), {}).get("type") == "session":
        return False  # the second is OpenClaw's header, which spares parsing the records after it
    return any(
        record.get("type") in BOOKKEEPING or ("sessionId" in record and "type" in record)
        for record in head_records(file)
    )


def _read(file: SourceFile, reading: Reading) -> None:
    each_record(read_text(file, reading), reading, _Transcript(file, reading).add)


READER = Reader("claude-code", _claims, _read)
