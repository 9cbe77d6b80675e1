"""Where a memory's text stands in a JSON or CSV file, so that a write-back needs to know no format."""

from typing import Literal

import msgspec

from ..model import Memory

TAG = "address"


class Address(msgspec.Struct, frozen=True, omit_defaults=True):
    path: tuple[str, ...]
    """The keys from a record down to the text, or to a list that holds it. Empty for a file that is such a list."""
    told_by: dict[str, str] = {}
    """Other fields with their values, which tell the record from one with the same text. Dots lead inwards."""
    lead: str = ""
    """What the reader put before the stored text."""
    removal: Literal["record", "line", "text"] = "record"
    """What a retraction takes out, unless the text is in a list. A `line` leaves nothing, even of the only record."""

    @property
    def tags(self) -> dict[str, str]:
        """For `Memory.tags`."""
        return {TAG: msgspec.json.encode(self).decode()}

    @classmethod
    def of(cls, memory: Memory) -> "Address | None":
        return msgspec.json.decode(memory.tags[TAG], type=cls) if TAG in memory.tags else None
