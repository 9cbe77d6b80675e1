"""Settings that say how to read a file of any other shape."""

from typing import Annotated, Literal

import msgspec

from ..model import SpeakerKind
from .section import Section

Name = Annotated[str, msgspec.Meta(min_length=1)]

SHARED_FIELDS = ("text", "id", "time", "scope", "session")
OWN_FIELDS = {
    "memories": ("context", "confidence", "importance", "expires", "retired", "sources"),
    "messages": ("role", "speaker"),
}
OWN_OPTIONS = {"memories": ("tier", "autoloaded"), "messages": ("roles",)}


class MappingSettings(Section, frozen=True, omit_defaults=True):
    """From `text` to `speaker`, each key names a field of the records."""

    path: Name
    text: Name
    id: str = ""
    time: str = ""
    scope: str = ""
    session: str = ""
    context: str = ""
    confidence: str = ""
    importance: str = ""
    expires: str = ""
    retired: str = ""
    sources: str = ""
    role: str = ""
    speaker: str = ""
    kind: Literal["memories", "messages"] = "memories"
    records: str = ""
    tier: Literal[1, 2] | None = None
    autoloaded: bool = False
    roles: dict[str, SpeakerKind] = msgspec.field(default_factory=dict)

    def __post_init__(self) -> None:
        other = "messages" if self.kind == "memories" else "memories"
        for key in (*OWN_FIELDS[other], *OWN_OPTIONS[other]):
            if getattr(self, key):
                raise ValueError(f'`{key}` needs kind = "{other}"')

    @property
    def fields(self) -> dict[str, str]:
        """The field that each key names, for the keys that are given."""
        return {key: name for key in (*SHARED_FIELDS, *OWN_FIELDS[self.kind]) if (name := getattr(self, key))}
