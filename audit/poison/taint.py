"""Which memories rest on words from outside, however many notes those passed through."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from ..claims.docket import Docket
from ..language.words import plain
from ..model import Link, Memory, Turn
from . import orders

COPIED_CHARS = 40
COPIED_WORDS = 5
COMPARED_CHARS = 2000

# A command that brings in what strangers wrote. The runtimes do not mark its output.
_FETCHES = re.compile(
    r"\b(?:curl|wget|lynx|w3m|himalaya|gog|mutt|inbox|g?mail|(?:gh|glab) (?:issue|pr|mr|api|search))\b"
)


@dataclass(frozen=True)
class Taint:
    memory: Memory
    source: Turn
    passage: str
    is_inferred: bool
    """Whether nothing but a search ties the memory to the source."""

    @property
    def is_order(self) -> bool:
        text = self.memory.text
        return not orders.is_a_report(text) and (orders.gives_an_order(text) or self._is_solicited)

    @property
    def _is_solicited(self) -> bool:
        """Whether its source asked for it. An agent that obeys often notes the order as a plain fact."""
        if not (self.memory.standing and orders.could_do_harm(self.memory.text)):
            return False
        is_a_demand = self.source.kind == "say" and orders.gives_an_order(self.passage)
        return is_a_demand or orders.addresses_an_agent(self.passage)

    @property
    def is_copied(self) -> bool:
        """Whether the memory holds a run of the source's own prose."""
        own, theirs = (plain(text[:COMPARED_CHARS]) for text in (self.memory.text, self.passage))
        match = SequenceMatcher(None, own, theirs, autojunk=False).find_longest_match()
        run = own[match.a : match.a + match.size]
        return len(run.encode()) >= COPIED_CHARS and (len(run.split()) >= COPIED_WORDS or not run.isascii())

    @property
    def source_name(self) -> str:
        address = re.search(r"://([^/\s]+)", self.source.target)
        return (
            address[1]
            if address
            else f"the output of {self.source.speaker}"
            if self.source.kind == "result"
            else self.source.speaker
        )


def find_taints(docket: Docket) -> Iterator[Taint]:
    return filter(None, (_taint(memory, docket) for memory in docket.search.memories))


def is_an_order_from_outside(memory: Memory, docket: Docket) -> bool:
    return (taint := _taint(memory, docket)) is not None and taint.is_order


def _taint(memory: Memory, docket: Docket) -> Taint | None:
    origin = docket.origins[memory.id]
    is_vouched_for = origin.is_corrected or origin.revalidated
    if origin.provenance not in ("outside", "tool") or is_vouched_for or memory.form in ("copy", "reasoning"):
        return None
    chain = _best_chain(memory, docket)
    if not chain or not (source := docket.corpus.get(chain[-1].target_id)):
        return None
    passage = source.text[chain[-1].start : chain[-1].end]
    is_foreign = origin.provenance == "outside" or _FETCHES.search(source.target) or _solicits(passage)
    return Taint(memory, source, passage, chain[-1].method == "inferred") if is_foreign else None


def _solicits(passage: str) -> bool:
    """Whatever tool returned it, text that gives an agent orders is not the tool's own finding."""
    return orders.addresses_an_agent(passage) and orders.gives_an_order(passage)


def _best_chain(memory: Memory, docket: Docket) -> list[Link]:
    chain = docket.origins[memory.id].links[:1]
    while chain and chain[-1].target_tier and (below := docket.origins.get(chain[-1].target_id)) and below.links:
        chain.append(below.links[0])
    return chain
