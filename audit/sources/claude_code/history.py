"""history.jsonl: every typed prompt. It outlives the transcripts, so it stands in for sessions that are gone."""

import re

from ...language.dates import parse_timestamp
from ..contract import Reader, Reading, SourceFile
from ..conversation import OWNER, Conversation, Event
from ..recorded_paths import slug
from ..records import Record, each_record, first_text, head_has_keys, read_text

_COMMAND = re.compile(r"\A/[\w:-]++(?:\s++|\Z)")


def _read(file: SourceFile, reading: Reading) -> None:
    conversation = Conversation(reading, "")
    with_transcript = set(file.hints.get("sessions", []))

    def add(record: Record, line: int) -> None:
        conversation.session = first_text(record, "sessionId") or "history"
        prompt = _COMMAND.sub("", str(record["display"]).strip(), count=1)
        if prompt and conversation.session not in with_transcript:
            conversation.say(Event(line, parse_timestamp(record.get("timestamp"))), OWNER, prompt)
            reading.turns[-1].scope = slug(first_text(record, "project"))

    each_record(read_text(file, reading), reading, add)


READER = Reader("claude-code-history", lambda file: head_has_keys(file, "display", "timestamp", "project"), _read)
