"""Who is behind a message in the `user` role: the owner, a stranger, a bot, a mail or a timer."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..conversation import OWNER, RUNTIME, Speaker
from ..records import Record, as_list, as_record, first_text, parse_json
from .outside_text import MARKER, unwrap

RUNTIME_OPENINGS = (
    "[cron:",
    "Read HEARTBEAT.md",
    "[OpenClaw ",
    "A new session was started via",
    "Pre-compaction memory flush.",
    "<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>",
)
OTHER_SESSION = Speaker("another session", "bot")

_SYSTEM_LINES = re.compile(r"(?:System: [^\n]*\n*)+")
_BLOCK = re.compile(r"([^\n]+?)(?: \(untrusted[^\n]*\):|: ⟦openclaw:ctx⟧)\n```json\n(.*?)\n```\n*", re.DOTALL)
_ENVELOPE = re.compile(r"\[([A-Za-z]+) ([^\]\n]*?) ?(?:id:(\S+) )?(?:\+\w+ )?(?:\w{3} )?\d{4}-\d\d-\d\d[^\]\n]*\] ?")
_GROUP_SENDER = re.compile(r"([^:\n]{1,60}?)(?: \(([^()\n]+)\))?: ")
_TRAILER = re.compile(r"\n+(?:\[(?:message_id|from): [^\]\n]*\]|Untrusted context \(metadata.*)", re.DOTALL)
_HISTORY = "[Chat messages since your last reply - for context]"
_CURRENT = "[Current message - respond to this]"
_QUEUED = "[Queued messages while agent was busy]"


@dataclass(frozen=True)
class Utterance:
    speaker: Speaker
    text: str
    message_id: str = ""


@dataclass
class Audience:
    """What is known of who can speak in a session."""

    owners: list[str]
    """Sender ids, bare or as `channel:id`."""
    session_key: str = ""
    channel: str = ""
    is_group: bool = False

    def identify(self, name: str, sender_id: str, channel: str = "") -> Speaker:
        """Only an id can make a speaker the owner: anybody can choose a display name."""
        if not sender_id:
            return self.anonymous() if not name else Speaker(name, "outsider" if self.owners else "unknown")
        channel = (channel or self.channel).lower()
        for owner in self.owners:
            owner_channel, _, owner_id = owner.lower().rpartition(":")
            if owner_id == sender_id.lower() and (not owner_channel or channel in ("", owner_channel)):
                return Speaker(name or sender_id, "owner", sender_id)
        return Speaker(name or sender_id, "outsider" if self.owners else "unknown", sender_id)

    def anonymous(self) -> Speaker:
        """The speaker of a message that names no sender."""
        if "subagent:" in self.session_key:
            return Speaker("parent agent", "agent")
        if "cron:" in self.session_key:
            return RUNTIME
        if "hook:" in self.session_key:
            return Speaker("webhook", "outsider")
        is_group = self.is_group or re.search(r":(?:group|channel|room):", self.session_key)
        return Speaker("unknown", "unknown") if is_group else OWNER


def utterances(message: Record, text: str, audience: Audience) -> list[Utterance]:
    match as_record(message.get("provenance")).get("kind"):
        case "internal_system":
            return [Utterance(RUNTIME, text)]
        case "inter_session":
            return [Utterance(OTHER_SESSION, text)]
        case _:
            return list(_split(text.strip(), audience, _stated_sender(as_record(message.get("__openclaw")))))


def _stated_sender(fields: Record) -> Speaker | None:
    """The runtime's own verdict, which no typed text can overrule."""
    if not {"senderIsOwner", "senderId"} & set(fields):
        return None
    sender_id = first_text(fields, "senderId")
    is_owner = fields.get("senderIsOwner") is True
    name = first_text(fields, "senderName", "senderUsername", "senderId") or ("owner" if is_owner else "unknown")
    is_bot = as_record(fields.get("senderIdentity")).get("senderKind") == "bot"
    return Speaker(name, "owner" if is_owner else "bot" if is_bot else "outsider", sender_id)


def _split(text: str, audience: Audience, stated: Speaker | None) -> Iterator[Utterance]:
    if not stated and (system := _SYSTEM_LINES.match(text)):
        yield Utterance(RUNTIME, system[0])
        text = text[system.end() :]
    if text.startswith(_QUEUED):
        for queued in re.split(r"(?:^---\n)?^Queued #\d+[^\n]*\n", text, flags=re.MULTILINE)[1:]:
            yield from _split(queued.strip(), audience, stated)
    elif _BLOCK.match(text):
        yield from _from_blocks(text, audience, stated)
    elif stated:
        yield from _own_and_outside(Utterance(stated, text))
    elif text.startswith(_HISTORY):
        history, _, current = text.removeprefix(_HISTORY).partition(_CURRENT)
        for line in history.strip().split("\n"):
            yield _from_envelope(line, audience, in_group=True)
        yield _from_envelope(current.strip(), audience, in_group=True)
    elif text.startswith("[Inter-session message]"):
        yield Utterance(OTHER_SESSION, text)
    elif MARKER in text and not _ENVELOPE.match(text):
        words, sender = unwrap(text)
        yield Utterance(Speaker(sender or "outside source", "outsider"), words)
    elif text.startswith(RUNTIME_OPENINGS):
        yield Utterance(RUNTIME, text)
    else:
        yield from _own_and_outside(_from_envelope(text, audience, in_group=audience.is_group))


def _own_and_outside(said: Utterance) -> Iterator[Utterance]:
    """Wrapped outside text is never the sender's own, even in the owner's message."""
    own, marker, rest = said.text.partition(MARKER)
    yield Utterance(said.speaker, own.partition("SECURITY NOTICE:")[0] if marker else own, said.message_id)
    if marker:
        words, sender = unwrap(marker + rest)
        yield Utterance(Speaker(sender or "outside source", "outsider"), words)


def _from_envelope(text: str, audience: Audience, *, in_group: bool) -> Utterance:
    envelope = _ENVELOPE.match(text)
    if not envelope:
        return Utterance(Speaker("unknown", "unknown") if in_group else audience.anonymous(), text)
    channel, name, sender_id = envelope[1], envelope[2], envelope[3] or ""
    message_id = re.search(r"\n\[message_id: ([^\]\n]*)\]", text)
    words = _TRAILER.sub("", text[envelope.end() :])
    if in_group or sender_id.startswith("-") or name.startswith("#") or "@g.us" in name:
        sender = _GROUP_SENDER.match(words)
        name, sender_id = (sender[1], sender[2] or "") if sender else ("unknown", "")
        words = words[sender.end() :] if sender else words
    elif not sender_id and re.fullmatch(r"\+\d+", name):
        sender_id = name
    return Utterance(audience.identify(name, sender_id, channel), words, message_id[1] if message_id else "")


def _from_blocks(text: str, audience: Audience, stated: Speaker | None) -> Iterator[Utterance]:
    blocks: dict[str, Any] = {}
    # A header that comes again was typed by the sender, and stays part of their words.
    while (block := _BLOCK.match(text)) and block[1] not in blocks:
        try:
            blocks[block[1]] = parse_json(block[2])
        except ValueError:
            break
        text = text[block.end() :]
    info, sender = as_record(blocks.get("Conversation info")), as_record(blocks.get("Sender"))
    sender = as_record(info.get("sender")) or sender
    for header in ("Thread starter", "Replied message", "Chat history since last reply"):
        for earlier in map(as_record, as_list(blocks.get(header))):
            name = first_text(earlier, "sender", "sender_label") or "someone else"
            yield Utterance(audience.identify(name, ""), first_text(earlier, "body"))
    name = first_text(sender, "name", "username") or first_text(info, "sender")
    sender_id = first_text(info, "sender_id") or first_text(sender, "id", "e164")
    speaker = stated or audience.identify(name or ("unknown" if info.get("is_group_chat") else ""), sender_id)
    if "Forwarded message context" in blocks:
        speaker = Speaker(first_text(as_record(blocks["Forwarded message context"]), "from") or "forwarded", "outsider")
    elif sender.get("is_bot") is True and speaker.kind != "owner":
        speaker = Speaker(speaker.name, "bot", sender_id)
    yield from _own_and_outside(Utterance(speaker, _TRAILER.sub("", text), first_text(info, "message_id")))
