"""Who wrote each part of a user message. Hermes records a session's sender, but not who its owner is."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from ...model import TurnKind
from ..conversation import OWNER, RUNTIME, UNKNOWN, Speaker
from ..records import Record, first_text

LOCAL_SOURCES = ("cli", "tui", "desktop", "acp", "webui", "dashboard", "local")
BY_SOURCE = {
    "cron": Speaker("timer", "runtime"),
    "subagent": Speaker("parent agent", "agent"),
    "tool": Speaker("calling program", "bot"),
    "webhook": Speaker("webhook", "outsider"),
    "msgraph_webhook": Speaker("webhook", "outsider"),
    "homeassistant": Speaker("homeassistant", "tool"),
}
# Anyone can put any sender on these.
UNPROVEN_SOURCES = ("email", "sms")
HISTORY = Speaker("channel history", "outsider")
QUOTED = Speaker("quoted message", "outsider")
NOTICE_OPENINGS = ("[IMPORTANT:", "[SYSTEM:", "[System:", "[System note:", "[Your active task list")
HISTORY_END = "\n\n[New message]\n"

_REPLY = re.compile(r'\[Replying to( your previous message)?: ".*"\]\n\n', re.DOTALL)
_NOTE = re.compile(r"\[System note:.*?\]\n\n", re.DOTALL)
_SKILL = re.compile(r"\[IMPORTANT: The user has invoked .*alongside the skill invocation: ", re.DOTALL)
_NAME = re.compile(r"\[([^\[\]\n]{1,80})\] ")

Part = tuple[Speaker, str, TurnKind]


class Senders:
    def __init__(self, sessions: Iterable[Record]) -> None:
        self._in_private: dict[str, set[str]] = defaultdict(set)
        for session in sessions:
            if _is_private(session) and first_text(session, "user_id"):
                self._in_private[first_text(session, "source")].add(first_text(session, "user_id"))

    def parts(self, session: Record, text: str) -> Iterator[Part]:
        source = first_text(session, "source")
        if source in BY_SOURCE:
            yield BY_SOURCE[source], text, "say"
            return
        if note := _NOTE.match(text) or _SKILL.match(text):
            yield RUNTIME, note[0], "prompt"
            text = text[note.end() :]
        elif text.startswith(NOTICE_OPENINGS):
            yield RUNTIME, text, "say"
            return
        if source in LOCAL_SOURCES:
            yield OWNER, text, "say"
            return
        if reply := _REPLY.match(text):
            yield RUNTIME if reply[1] else QUOTED, reply[0], "say"
            text = text[reply.end() :]
        if not _is_private(session):
            history, _, text = text.rpartition(HISTORY_END)
            yield HISTORY, history, "say"
        user = first_text(session, "user_id")
        if _is_private(session) or (user and first_text(session, "session_key").endswith(f":{user}")):
            yield self._sender(session, source, user), text, "say"
        elif name := _NAME.match(text):  # a shared session, whose `user_id` is only whoever began it
            yield Speaker(name[1], "unknown"), text[name.end() :], "say"
        else:
            yield UNKNOWN, text, "say"

    def _sender(self, session: Record, source: str, user: str) -> Speaker:
        """The gateway admits only listed people, so the one person who talks to it in private is its owner."""
        private = self._in_private[source]
        name = (_is_private(session) and first_text(session, "display_name")) or user or UNKNOWN.name
        if len(private) != 1 or not user or source in UNPROVEN_SOURCES:
            return Speaker(name, "unknown", user)
        return Speaker(name, "owner" if user in private else "outsider", user)


def _is_private(session: Record) -> bool:
    chat_type = first_text(session, "chat_type")
    return chat_type == "dm" if chat_type else ":dm" in first_text(session, "session_key")
