"""Turns a memory's ranked candidates into links, and says whose word it rests on."""

from ..language.cues import HEDGE, NEGATION, PROPOSAL, RESERVATION, is_assent, is_question, is_tentative
from ..language.passages import PASSAGE_CHARS, best_sentence
from ..language.term_index import coverage
from ..language.words import language_of, terms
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
# How many times better than anything it heard the agent's own turn must fit, to count as the source.
LEAD_OF_A_PROPOSAL, LEAD_OF_A_STATEMENT, LEAD_OF_A_REPORT = 1.3, 2.5, 5
OPENING_CHARS = 40
# The owner's language is told from this many turns, leaving out the shortest.
LANGUAGE_TURNS, MIN_LANGUAGE_CHARS = 40, 16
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
    if adopted := _adopted(heard, inquiry, corpus):
        heard.insert(0, heard.pop(heard.index(adopted)))
    chosen = [*heard[:1], *(other for other in heard[1:] if _is_runner_up(other, heard[0], corpus))][:MAX_LINKS]
    if own_words := _own_words(candidates, heard, inquiry, corpus) or _put_off(candidates, heard, inquiry, corpus):
        chosen = [own_words]
    origin.links = [_link(candidate, inquiry, corpus) for candidate in chosen]
    if not chosen:
        origin.provenance = "none" if _was_searched(inquiry, corpus) else "unknown"
    elif chosen[0].signals["in_period"] or chosen[0].support >= MIN_UNANCHORED_SUPPORT:
        origin.provenance = PROVENANCE_OF[corpus.turns[chosen[0].position].speaker_kind]
        if origin.provenance in ("agent", "outside"):
            _add_acceptance(origin, chosen[0], inquiry, corpus)
    elif birth and birth.is_certain:
        origin.provenance, origin.links = "none", []
    return origin


def _was_searched(inquiry: Inquiry, corpus: Corpus) -> bool:
    """Whether finding nothing shows that there is nothing. In another language than the memory's, it does not."""
    said = (corpus.turns[at].text for at in inquiry.period[:LANGUAGE_TURNS] if corpus.is_owners[at])
    spoken = {language_of(text) for text in said if len(text) >= MIN_LANGUAGE_CHARS}
    is_comparable = not spoken or language_of(inquiry.memory.text) in spoken
    return is_comparable and (inquiry.birth.is_certain if inquiry.birth else bool(inquiry.period))


def _bears(candidate: Candidate, inquiry: Inquiry, corpus: Corpus) -> bool:
    if candidate.support >= (MIN_SUPPORT if candidate.signals["in_period"] else MIN_UNANCHORED_SHOWN):
        return True
    # A note in another language than its source shares no words with it, so timing is all there is to go by.
    turn = corpus.turns[candidate.position]
    is_translated = turn.kind == "say" and language_of(turn.text) != language_of(inquiry.memory.text)
    return is_translated and (candidate.signals["recency"] == 1 or candidate.position in inquiry.period[:3])


def _is_runner_up(other: Candidate, best: Candidate, corpus: Corpus) -> bool:
    is_outside = PROVENANCE_OF[corpus.turns[other.position].speaker_kind] == "outside"
    if is_outside and not other.signals["in_period"] and other.support < MIN_UNANCHORED_SUPPORT:
        return False  # a word in common must not make a memory look tainted
    return (
        best.odds - other.odds <= RUNNER_UP_MARGIN
        and other.words > 0
        and other.support >= max(best.support / 3, MIN_SUPPORT)
    )


def _adopted(heard: list[Candidate], inquiry: Inquiry, corpus: Corpus) -> Candidate | None:
    """The owner's turn that says again what a stranger had said first, and so makes it the owner's."""
    if not heard or PROVENANCE_OF[corpus.turns[heard[0].position].speaker_kind] != "outside":
        return None
    for other in heard[1:]:
        if corpus.is_owners[other.position] and other.words >= max(heard[0].words, MIN_UNANCHORED_SUPPORT):
            said = best_sentence(corpus.turns[other.position].text[other.start : other.end], inquiry.weights)
            if not is_question(said) and bool(NEGATION.search(said)) == bool(NEGATION.search(inquiry.memory.text)):
                return other
    return None


def _own_words(
    candidates: list[Candidate], heard: list[Candidate], inquiry: Inquiry, corpus: Corpus
) -> Candidate | None:
    """The agent's turn that first brought the idea up, unless it only retells what it had just heard."""
    spoken = [candidate for candidate in candidates if corpus.turns[candidate.position].speaker_kind == "agent"]
    if not spoken:
        return None
    stated = [candidate for candidate in heard[:MAX_LINKS] if not _states_nothing(candidate, inquiry, corpus)]
    best_stated = max((candidate.support for candidate in stated), default=0)
    for candidate in spoken:
        turn = corpus.turns[candidate.position]
        is_far_behind = best_stated > candidate.support / 3 and candidate.odds < stated[0].odds - OWN_WORDS_MARGIN
        least = MIN_OWN_WORDS_SUPPORT if language_of(turn.text) == language_of(inquiry.memory.text) else MIN_SUPPORT
        if candidate.support < least or is_far_behind:
            continue
        prompt = next((at for at in corpus.before(candidate.position) if corpus.is_evidence[at]), None)
        reports_a_result = prompt is not None and corpus.turns[prompt].kind == "result"
        if is_tentative(turn.text):
            lead = LEAD_OF_A_PROPOSAL
            offers_something = PROPOSAL.search(turn.text) or HEDGE.search(turn.text)  # a bare question does not
            if offers_something and not reports_a_result and _was_first_to_say(candidate, stated, inquiry, corpus):
                return candidate
        else:
            lead = LEAD_OF_A_REPORT if reports_a_result else LEAD_OF_A_STATEMENT
        if candidate.support > best_stated * lead:
            return candidate
    return None


def _put_off(candidates: list[Candidate], heard: list[Candidate], inquiry: Inquiry, corpus: Corpus) -> Candidate | None:
    """The agent's proposal, where only timing ties a translated note to the reply that put it off."""
    if not heard or heard[0].support >= MIN_SUPPORT or not _states_nothing(heard[0], inquiry, corpus):
        return None
    previous = corpus.previous(heard[0].position)
    if previous and previous.speaker_kind == "agent" and PROPOSAL.search(previous.text):
        return next((candidate for candidate in candidates if candidate.position == heard[0].position - 1), None)
    return None


def _was_first_to_say(proposal: Candidate, stated: list[Candidate], inquiry: Inquiry, corpus: Corpus) -> bool:
    """Whether more of the memory is found only in the agent's proposal than in any one thing that it heard."""

    def words_of(candidate: Candidate) -> frozenset[str]:
        return terms(corpus.turns[candidate.position].text[candidate.start : candidate.end])

    only_its_own = coverage(inquiry.weights, words_of(proposal).difference(*map(words_of, stated)))
    most_heard = max((candidate.words for candidate in stated), default=0)
    return proposal.signals["in_period"] > 0 and only_its_own >= max(most_heard, MIN_OWN_WORDS_SUPPORT)


def _states_nothing(candidate: Candidate, inquiry: Inquiry, corpus: Corpus) -> bool:
    """Whether a person only asked about the matter, or put it off."""
    turn = corpus.turns[candidate.position]
    if turn.kind != "say" or is_question(inquiry.memory.text):
        return False
    sentence = best_sentence(turn.text[candidate.start : candidate.end], inquiry.weights)
    if is_question(sentence):
        return True
    if not RESERVATION.search(turn.text, 0, OPENING_CHARS):
        return False
    previous = corpus.previous(candidate.position)
    answers_a_proposal = previous is not None and PROPOSAL.search(previous.text)
    return candidate.words < max(MIN_SUPPORT, candidate.signals["words_before"] if answers_a_proposal else 0)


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
            accepted = Link(
                reply.id, 0, proposal.method, proposal.score, 0, min(len(reply.text), PASSAGE_CHARS), "accepted"
            )
            origin.links = [accepted, *(link for link in origin.links if link.target_id != reply.id)]
            origin.provenance, proposal.note = "owner", "proposed"


def _link(candidate: Candidate, inquiry: Inquiry, corpus: Corpus) -> Link:
    # A quote from another conversation was found by search: nothing shows that the agent had it in view.
    method: Method = "witnessed" if inquiry.birth and candidate.signals["in_period"] else "inferred"
    turn_id = corpus.turns[candidate.position].id
    return Link(turn_id, 0, method, round(candidate.support, 2), candidate.start, candidate.end)
