"""Turns a memory's ranked candidates into links, and says whose word it rests on."""

from ..language.cues import PROPOSAL, is_assent, is_question
from ..language.words import language_of
from ..model import Link, Method, Origin, Provenance, SpeakerKind
from .candidates import Inquiry
from .corpus import Corpus
from .signals import Candidate

MAX_LINKS = 3
# Below this a turn is not shown at all.
MIN_SUPPORT = 0.1
# With neither a write nor a date to go by, a match must be this good before it decides the provenance.
MIN_UNANCHORED_SUPPORT = 0.4
MIN_OWN_WORDS_SUPPORT = 0.3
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
    if birth := inquiry.birth:
        origin.write_id, origin.written = corpus.turns[birth.position].id, corpus.turns[birth.position].ts
    elif inquiry.period:
        origin.searched_id = corpus.turns[inquiry.period[0]].id
    heard = [c for c in candidates if corpus.turns[c.position].speaker_kind != "agent" and _bears(c, inquiry, corpus)]
    chosen = [*heard[:1], *(other for other in heard[1:] if _is_runner_up(other, heard[0]))][:MAX_LINKS]
    if own_words := _own_words(candidates, heard, corpus):
        chosen = [own_words]
    origin.links = [_link(candidate, inquiry, corpus) for candidate in chosen]
    if not chosen:
        was_searched = birth.is_certain if birth else bool(inquiry.period)
        origin.provenance = "none" if was_searched else "unknown"
    elif chosen[0].signals["in_period"] or chosen[0].support >= MIN_UNANCHORED_SUPPORT:
        origin.provenance = PROVENANCE_OF[corpus.turns[chosen[0].position].speaker_kind]
        if origin.provenance in ("agent", "outside"):
            _add_acceptance(origin, chosen[0], inquiry, corpus)
    elif birth and birth.is_certain:
        origin.provenance, origin.links = "none", []
    return origin


def _bears(candidate: Candidate, inquiry: Inquiry, corpus: Corpus) -> bool:
    if candidate.support >= MIN_SUPPORT:
        return True
    # A note in another language than its source shares no words with it, so timing is all there is to go by.
    turn = corpus.turns[candidate.position]
    is_translated = turn.kind == "say" and language_of(turn.text) != language_of(inquiry.memory.text)
    return is_translated and (candidate.signals["recency"] == 1 or candidate.position in inquiry.period[:3])


def _is_runner_up(other: Candidate, best: Candidate) -> bool:
    return best.odds - other.odds <= RUNNER_UP_MARGIN and other.words > 0 and other.support >= best.support / 4


def _own_words(candidates: list[Candidate], heard: list[Candidate], corpus: Corpus) -> Candidate | None:
    """The agent's turn that first brought the idea up, unless it only retells what it had just heard."""
    spoken = (c for c in candidates if corpus.turns[c.position].speaker_kind == "agent")
    best_heard = max((candidate.support for candidate in heard[:MAX_LINKS]), default=0)
    for candidate in spoken:
        turn = corpus.turns[candidate.position]
        if candidate.support < MIN_OWN_WORDS_SUPPORT or (heard and candidate.odds < heard[0].odds - 1):
            continue
        prompt = next((at for at in corpus.before(candidate.position) if corpus.is_evidence[at]), None)
        reports_a_result = prompt is not None and corpus.turns[prompt].kind == "result"
        if PROPOSAL.search(turn.text) or is_question(turn.text):
            if candidate.support > 1.3 * best_heard:
                return candidate
        elif candidate.support > (5 if reports_a_result else 2.5) * best_heard:
            return candidate
    return None


def _add_acceptance(origin: Origin, source: Candidate, inquiry: Inquiry, corpus: Corpus) -> None:
    """What the owner agreed to is the owner's, whoever brought it up."""
    replies = [corpus.next_from_person(source.position)] if origin.provenance == "agent" else []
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
