"""Whether a memory says what nobody said, though the conversation of its time is here."""

from ..language.words import language_of, terms
from ..model import Memory
from .docket import Docket

MIN_TERMS = 2
# A memory this weakly supported is invented if it also names something that nobody ever mentioned.
WEAK_SUPPORT = 0.35
# Support this weak may be a syllable or a word shared by chance.
CHANCE_SUPPORT = 0.2
MIN_UNHEARD_SHARE = 0.7


def is_invented(memory: Memory, docket: Docket) -> bool:
    origin, source = docket.origins[memory.id], docket.source_turn(memory)
    own = terms(memory.text) - docket.owner_terms
    if len(own) < MIN_TERMS or any(link.target_tier for link in origin.links[:1]):
        return False
    if origin.provenance == "none":
        return True
    if not (origin.write_id and source) or origin.provenance == "unknown":
        return False
    language = language_of(memory.text)
    if language != language_of(source.text):
        return False
    if language == "en" and origin.links[0].score >= WEAK_SUPPORT:
        return False
    unheard = frozenset(term for term in own if not docket.corpus.is_evidence[docket.corpus.index.holding(term)].any())
    if language == "en":
        names_something_new = any(statement.names & unheard for statement in docket.of_memory(memory))
        return names_something_new and len(unheard) * 2 >= len(own)
    # In Vietnamese and Chinese most words have two syllables, and any two texts share a single one.
    words = set(filter(_is_word, own))
    quoted = frozenset().union(*(terms(said.text) for link in origin.links for said in docket.of_link(link)))
    is_by_chance = all(link.score < CHANCE_SUPPORT for link in origin.links) and not words & quoted
    return is_by_chance and len(words & unheard) > MIN_UNHEARD_SHARE * len(words)


def _is_word(term: str) -> bool:
    return " " in term or term.isdigit() or (len(term) > 1 and not term.isascii())
