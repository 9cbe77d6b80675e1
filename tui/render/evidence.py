"""A finding's evidence as trees: each side with its quote, and with what rests on it."""

from dataclasses import dataclass

from rich.text import Text

from ...audit import FindingView, Impact, MemoryView, QuoteView, Trace
from . import labels
from .changes import with_differences
from .text import address, counted, excerpt, harmless, passage
from .trace_tree import MEMORY_CHARS, QUOTE_CHARS, Branch, pending_lines, step_branch

MEMORIES_TRACED = 3


@dataclass(frozen=True)
class Evidence:
    finding: FindingView
    traces: dict[str, Trace]
    impacts: dict[str, Impact]


def traced_memories(finding: FindingView) -> list[MemoryView]:
    return [memory for side in _sides(finding) for memory in side[:MEMORIES_TRACED]]


def finding_heading(finding: FindingView) -> Text:
    status = "" if finding.status == "open" else f" [{status_of(finding)}]"
    return Text.assemble(labels.severity(finding.severity), (f" {finding.rule}{status}", "bold"))


def status_of(finding: FindingView) -> str:
    return "pending" if any(memory.state == "pending" for memory in finding.memories) else finding.status


def finding_summary(finding: FindingView) -> Text:
    opinion = [Text.assemble(("second judge: ", "magenta"), harmless(finding.opinion))] if finding.opinion else []
    return Text("\n").join([Text(harmless(finding.message), "bold"), *opinion])


def evidence_columns(evidence: Evidence, quote_chars: int) -> tuple[list[Branch], list[Branch]]:
    """What is at fault, and what stands against it."""
    finding = evidence.finding
    first, second = _sides(finding)
    marked = with_differences(first[0].text, second[0].text) if finding.sides and first and second else (None, None)
    left, right = (
        _side(memories, f"{number} " if finding.sides else "", words, evidence, quote_chars)
        for number, memories, words in ((1, first, marked[0]), (2, second, marked[1]))
    )
    shown = {branch.item.id for root in (*left, *right) for branch in root.walk() if branch.item}
    claims = " ".join(memory.text for memory in first[:MEMORIES_TRACED])
    right += [_quote(quote, claims) for quote in finding.quotes[:MEMORIES_TRACED] if quote.id not in shown]
    advice = Branch([Text.assemble(("next: ", "green"), harmless(finding.advice))])
    return (left, [*right, advice]) if left and right else ([*left, *right, advice], [])


def _sides(finding: FindingView) -> list[list[MemoryView]]:
    return finding.sides or [finding.memories, finding.related]


def _side(
    memories: list[MemoryView], label: str, first_words: Text | None, evidence: Evidence, quote_chars: int
) -> list[Branch]:
    branches: list[Branch] = []
    for memory in memories[:MEMORIES_TRACED]:
        words = first_words if first_words and not branches else Text(excerpt(memory.text, MEMORY_CHARS))
        heading = Text.assemble((label, "bold reverse"), " " if label else "", labels.memory_heading(memory))
        steps = evidence.traces[memory.id].steps
        proposal = [step for step in steps[1:2] if step.note == "proposed"]
        children = [step_branch(step, memory, quote_chars) for step in (*steps[:1], *proposal)]
        children = children or [Branch([Text(f"no quote: {labels.PROVENANCE_MEANINGS[memory.provenance]}", "dim")])]
        children += [
            Branch(
                [Text.assemble((f"rests on this: {address(above.memory)} ", "dim"), excerpt(above.memory.text, 120))],
                above.memory,
            )
            for above in evidence.impacts[memory.id].dependants[:MEMORIES_TRACED]
        ]
        branches.append(Branch([heading, words, *pending_lines(memory)], memory, children))
    more = len(memories) - MEMORIES_TRACED
    return branches + (
        [Branch([Text(f"and {counted(more, 'more memory', 'more memories')}", "dim")])] if more > 0 else []
    )


def _quote(quote: QuoteView, claims: str) -> Branch:
    return Branch(
        [labels.quote_heading(quote), Text.assemble("“", passage(quote.text, claims, QUOTE_CHARS), "”")], quote
    )
