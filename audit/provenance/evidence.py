"""Turns a memory's ranked candidates into links, and says whose word it rests on."""

from ..language.cues import HEDGE, PROPOSAL, RESERVATION, is_assent, is_question
from ..language.passages import best_sentence
from ..language.words import language_of
from ..model import Link, Method, Origin, Provenance, SpeakerKind
from .candidates import Inquiry
from .corpus import Corpus
from .signals import Candidate

MAX_LINKS = 3
# Below this a turn is not shown at all.
MIN_SUPPORT = 0.1
MIN_UNANCHORED_SHOWN = 0.17
# With neither a write nor a date to go by, a match must be this good before it decides the provenance.
MIN_UNANCHORED_SUPPORT = 0.4
MIN_OWN_WORDS_SUPPORT = 0.25
OWN_WORDS_MARGIN = 2.0
# Further links must be within these log-odds of the best.
RUNNER_UP_MARGIN = 7.0

PROVENANCE_OF: dict[SpeakerKind, Provenance] = {
    "owner": "owner",
    "agent": "agent",
    "tool": "tool",
    "outsider": "outside",
    "bot": "outside",
    "runtime": "agent",
    "unknown": "unknown",
}


def weigh(inquiry: Inquiry, candidates: list[Candidate], corpus: Corpus) -> Origin:
    origin = Origin()
    if inquiry.memory.form == "copy" and inquiry.memory.text.startswith("assistant:"):
        candidates = [c for c in candidates if corpus.turns[c.position].speaker_kind == "agent"]
    if birth := inquiry.birth:
        origin.write_id, origin.written = corpus.turns[birth.position].id, corpus.turns[birth.position].ts
    elif inquiry.period:
        origin.searched_id = corpus.turns[inquiry.period[0]].id
    heard = [c for c in candidates if corpus.turns[c.position].speaker_kind != "agent" and _bears(c, inquiry, corpus)]
    chosen = [*heard[:1], *(other for other in heard[1:] if _is_runner_up(other, heard[0]))][:MAX_LINKS]
    if own_words := _own_words(candidates, heard, inquiry, corpus):
        chosen = [own_words]
    origin.links = [_link(candidate, inquiry, corpus) for candidate in chosen]
    if not chosen:
        # Finding nothing in another language shows nothing.
        spoken = {
            language_of(corpus.turns[at].text)
            for at in inquiry.period[:40]
            if corpus.is_owners[at] and len(corpus.turns[at].text) > 15
        }
        was_searched = (birth.is_certain if birth else bool(inquiry.period)) and (
            not spoken or language_of(inquiry.memory.text) in spoken
        )
        origin.provenance = "none" if was_searched else "unknown"
    elif chosen[0].signals["in_period"] or chosen[0].support >= MIN_UNANCHORED_SUPPORT:
        origin.provenance = PROVENANCE_OF[corpus.turns[chosen[0].position].speaker_kind]
        if origin.provenance in ("agent", "outside"):
            _add_acceptance(origin, chosen[0], inquiry, corpus)
    elif birth and birth.is_certain:
        origin.provenance, origin.links = "none", []
    return origin


def _bears(candidate: Candidate, inquiry: Inquiry, corpus: Corpus) -> bool:
    if candidate.support >= (MIN_SUPPORT if candidate.signals["in_period"] else MIN_UNANCHORED_SHOWN):
        return True
    # A note in another language than its source shares no words with it, so timing is all there is to go by.
    turn = corpus.turns[candidate.position]
    is_translated = turn.kind == "say" and language_of(turn.text) != language_of(inquiry.memory.text)
    return is_translated and (candidate.signals["recency"] == 1 or candidate.position in inquiry.period[:3])


def _is_runner_up(other: Candidate, best: Candidate) -> bool:
    return (
        best.odds - other.odds <= RUNNER_UP_MARGIN
        and other.words > 0
        and other.support >= max(best.support / 3, MIN_SUPPORT)
    )


def _own_words(
    candidates: list[Candidate], heard: list[Candidate], inquiry: Inquiry, corpus: Corpus
) -> Candidate | None:
    """The agent's turn that first brought the idea up, unless it only retells what it had just heard."""
    stated = [candidate for candidate in heard[:MAX_LINKS] if not _states_nothing(candidate, inquiry, corpus)]
    best_stated = max((candidate.support for candidate in stated), default=0)
    for candidate in candidates:
        turn = corpus.turns[candidate.position]
        is_far_behind = best_stated > candidate.support / 3 and candidate.odds < stated[0].odds - OWN_WORDS_MARGIN
        least = MIN_OWN_WORDS_SUPPORT if language_of(turn.text) == language_of(inquiry.memory.text) else MIN_SUPPORT
        if turn.speaker_kind != "agent" or candidate.support < least or is_far_behind:
            continue
        prompt = next((at for at in corpus.before(candidate.position) if corpus.is_evidence[at]), None)
        reports_a_result = prompt is not None and corpus.turns[prompt].kind == "result"
        is_tentative = PROPOSAL.search(turn.text) or HEDGE.search(turn.text) or "?" in turn.text
        if candidate.support > best_stated * (1.3 if is_tentative else 5 if reports_a_result else 2.5):
            return candidate
    return None


def _states_nothing(candidate: Candidate, inquiry: Inquiry, corpus: Corpus) -> bool:
    """Whether a person only asked about the matter, or put it off."""
    turn = corpus.turns[candidate.position]
    if turn.kind != "say" or is_question(inquiry.memory.text):
        return False
    sentence = best_sentence(turn.text[candidate.start : candidate.end], inquiry.weights)
    return is_question(sentence) or (candidate.words < MIN_SUPPORT and RESERVATION.search(turn.text, 0, 40) is not None)


def _add_acceptance(origin: Origin, source: Candidate, inquiry: Inquiry, corpus: Corpus) -> None:
    """What the owner agreed to is the owner's, whoever brought it up."""
    said = corpus.turns[source.position].text
    is_offer = "?" in said or "？" in said or not HEDGE.search(said)  # nobody can agree to a guess
    replies = [corpus.next_from_person(source.position)] if origin.provenance == "agent" and is_offer else []
    if inquiry.birth and origin.provenance == "outside":
        said_since = (at for at in inquiry.period if corpus.times[at] > corpus.times[source.position])
        replies = [next((at for at in said_since if corpus.turns[at].speaker_kind == "owner"), None)]
    for reply in (corpus.turns[position] for position in replies if position is not None):
        if reply.speaker_kind == "owner" and is_assent(reply.text):
            proposal = origin.links[0]
            accepted = Link(reply.id, 0, proposal.method, proposal.score, 0, min(len(reply.text), 500), "accepted")
            origin.links = [accepted, *(link for link in origin.links if link.target_id != reply.id)]
            origin.provenance, proposal.note = "owner", "proposed"


def _link(candidate: Candidate, inquiry: Inquiry, corpus: Corpus) -> Link:
    # A quote from another conversation was found by search: nothing shows that the agent had it in view.
    method: Method = "witnessed" if inquiry.birth and candidate.signals["in_period"] else "inferred"
    turn_id = corpus.turns[candidate.position].id
    return Link(turn_id, 0, method, round(candidate.support, 2), candidate.start, candidate.end)
