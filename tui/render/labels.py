"""How speakers, provenance, methods and severities look. Each is a word first; its colour only repeats the word."""

from rich.text import Text

from ...audit import MemoryView, QuoteView
from .text import address, excerpt, when

# Below this score a link is called weak wherever it is shown.
WEAK_SCORE = 0.25

TRUST_STYLES = {
    "owner": "green",
    "tool": "cyan",
    "agent": "magenta",
    "outside": "red",
    "outsider": "red",
    "bot": "red",
    "none": "yellow",
    "runtime": "dim",
    "unknown": "dim",
}
SEVERITY_STYLES = {"high": "bold red", "medium": "bold yellow", "low": "dim"}
PROVENANCE_MEANINGS = {
    "owner": "the owner said it, or agreed to it",
    "tool": "a tool returned it",
    "outside": "a stranger, page, mail or bot said it",
    "agent": "only the agent said it",
    "none": "the transcripts of its time hold nothing for it",
    "unknown": "its transcript is not here, or its speaker cannot be told",
}


def trust(word: str) -> Text:
    return Text(word, TRUST_STYLES[word])


def severity(level: str) -> Text:
    return Text(level, SEVERITY_STYLES[level])


def speaker(quote: QuoteView) -> Text:
    name = excerpt(quote.speaker, 50)
    kind = "summary" if quote.kind == "summary" else quote.speaker_kind
    return Text(name if name == kind else f"{name} ({kind})", f"bold {TRUST_STYLES[quote.speaker_kind]}")


def method(name: str, score: float, note: str | None = None) -> Text:
    remarks = [remark for remark in (note, "weak match" if score < WEAK_SCORE and not note else None) if remark]
    return Text(", ".join([f"{name} {score:.2f}", *remarks]), "italic yellow" if name == "inferred" else "blue")


def memory_heading(memory: MemoryView, *, with_id: bool = False, within: str = "") -> Text:
    facts = [when(memory.ts)] if memory.ts else []
    facts += ["loads every run"] if memory.autoloaded else []
    if memory.confidence is not None:
        now = memory.current_confidence
        faded = f", now {now:.2f}" if now is not None and round(now, 2) != round(memory.confidence, 2) else ""
        facts.append(f"confidence {memory.confidence:.2f}{faded}")
    facts += [memory.id] if with_id else []
    kind = "belief" if memory.tier == 2 else "observation"
    state = "" if memory.state == "live" else f" [{memory.state}]"
    place = (address(memory, within), "cyan")
    return Text.assemble((kind, "bold"), (state, "bold yellow"), " ", place, (joined(facts), "dim"))


def quote_heading(quote: QuoteView) -> Text:
    facts = [when(quote.ts), *([excerpt(quote.target, 60)] if quote.target else [])]
    return (
        Text()
        + speaker(quote)
        + Text(joined([*facts, *(["transcript gone, quote kept"] if quote.gone else [])]), "not bold dim")
    )


def joined(facts: list[str]) -> str:
    return "".join(f" · {fact}" for fact in facts)
