"""raw-facts.jsonl: one verbatim quote a line."""

import re

from ...language.dates import parse_timestamp
from ..chat_log import speaker_for_role
from ..contract import Reader, Reading, SourceFile
from ..conversation import RUNTIME, Conversation, Event, Speaker
from ..records import Record, each_record, first_text, head_has_keys, read_text

_WRAPPED = re.compile(r"([^:'\"\n]{1,60}?) (?:said|says|wrote|asked|replied|returned):\s*(.*)", re.DOTALL | re.I)
_QUOTE_MARKS = ("''", '""', "‘’", "“”")


def _unwrap(quote: str) -> tuple[Speaker, str]:
    wrapped = _WRAPPED.fullmatch(quote.strip())
    if not wrapped:
        return Speaker("unknown", "unknown"), quote
    words = wrapped[2]
    is_quoted = len(words) > 1 and words[0] + words[-1] in _QUOTE_MARKS
    return speaker_for_role(wrapped[1]), words[1:-1] if is_quoted else words


def _read(file: SourceFile, reading: Reading) -> None:
    conversation = Conversation(reading, "")

    def add(record: Record, line: int) -> None:
        if not isinstance(record.get("quote"), str):
            raise ValueError("it has no quote")
        speaker, words = _unwrap(record["quote"])
        if named := first_text(record, "speaker", "role"):
            speaker = speaker_for_role(named)
        written = first_text(record, "ts", "timestamp")
        ts = parse_timestamp(written)
        if written and ts is None:
            reading.warn(line, f"the time {written!r} is unclear; write it as YYYY-MM-DDTHH:MM:SSZ")
        conversation.session = first_text(record, "source").removeprefix("session:").strip() or file.location.stem
        message_id = first_text(record, "context_window", "msg_id").removeprefix("msg_id:").strip()
        kind = "result" if speaker.kind == "tool" else "prompt" if speaker is RUNTIME else "say"
        is_verbatim = str(record.get("tier", 0)) == "0"
        conversation.say(Event(line, ts, message_id=message_id), speaker, words, kind if is_verbatim else "summary")

    each_record(read_text(file, reading), reading, add)


def _claims(file: SourceFile) -> bool:
    is_named = file.location.name.lower() == "raw-facts.jsonl" and not head_has_keys(file, "role")
    return is_named or (file.location.suffix != ".json" and head_has_keys(file, "quote", "tier|ts|source"))


READER = Reader("raw-facts", _claims, _read)
