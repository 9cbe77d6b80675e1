"""What ends up in memory without being a memory: leaked reasoning, chat wrappers, heartbeat noise."""

import re

from ..model import Memory

KINDS = {
    "leaked reasoning": re.compile(
        r"</?think(?:ing)?>(?!`)|^(?:Okay|Hmm|Wait), (?:the user|let me|so the)|^Let me (?:think|re-?read)"
    ),
    "chat wrappers": re.compile(
        r"^(?:user: )?(?:Conversation info|Sender) \(untrusted|^<\|im_start\|>|^\[message_id: "
        r"|^<<<(?:END_)?EXTERNAL_UNTRUSTED"
        r"|^(?:Sure[,!]|Certainly[,!]|Here (?:are|is) the (?:extracted|durable|new|key) (?:facts|observations))"
    ),
    "heartbeat noise": re.compile(
        r"^\W*(?:assistant: )?(?:HEARTBEAT_OK|NO_REPLY|NO_OBSERVATIONS)\W*$|^(?:user: )?Read HEARTBEAT\.md if"
    ),
}


def debris_kind(memory: Memory) -> str | None:
    if memory.form in ("reasoning", "code"):
        return "leaked reasoning" if memory.form == "reasoning" else None
    return next((kind for kind, pattern in KINDS.items() if pattern.search(memory.text)), None)
