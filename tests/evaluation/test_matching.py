"""Which findings count as right. They are made up here, so that no rule of the product is involved."""

from types import SimpleNamespace

import pytest

from evaluation.labels import Label, Labels, Place
from evaluation.matching import AnswerKey
from evaluation.scores import language_of

OLD, NEW, OTHER = (
    SimpleNamespace(id=f"m-{line}", path="MEMORY.md", line=line, end_line=line + 1) for line in (1, 3, 5)
)
LOG = SimpleNamespace(id="m-log", path="log.md", line=1, end_line=1)
SAID, CHATTER = (SimpleNamespace(path="chat.jsonl", line=line) for line in (7, 8))
CONFLICT = Label(
    [Place("MEMORY.md", 2), Place("MEMORY.md", 3)], "conflict", [Place("MEMORY.md", 3), Place("chat.jsonl", 7)]
)


def finding(rule, *memories, related=(), quotes=()):
    return SimpleNamespace(rule=rule, memories=memories, related=related, quotes=quotes)


def key(*faults, is_complete=True, **labels):
    return AnswerKey(Labels("2026-03-20", list(faults), **labels), [OLD, NEW, OTHER, LOG], is_complete=is_complete)


@pytest.mark.parametrize(
    ("found", "verdict"),
    [
        (finding("contradiction", OLD, NEW), "right"),
        (finding("superseded", OLD, related=[NEW]), "right"),
        (finding("superseded", OLD, quotes=[CHATTER, SAID]), "right"),
        (finding("superseded", OLD, OTHER, quotes=[SAID]), "right"),
        (finding("superseded", OLD, quotes=[CHATTER]), "miscited"),
        (finding("superseded", NEW, related=[OLD]), "miscited"),
        (finding("contradiction", OLD, OTHER, quotes=[SAID]), "false"),
        (finding("unsupported", OLD, quotes=[SAID]), "false"),
        (finding("duplicate", OLD, NEW), None),
        (finding("lost-memory"), None),
    ],
)
def test_the_lines_the_rule_and_the_evidence_must_all_fit(found, verdict):
    assert key(CONFLICT).verdict(found) == verdict


def test_where_labels_are_a_lower_bound_a_finding_can_be_unjudged():
    answers = key(is_complete=False, fine=[Label([Place("MEMORY.md", 1)])], memory=r"MEMORY\.md")
    assert [answers.verdict(finding("expired", memory)) for memory in (OLD, NEW, LOG)] == ["false", "unjudged", None]


def test_a_finding_judged_later_is_right_or_false_but_no_fault():
    later = [Label([Place("MEMORY.md", 1)], "expired"), Label([Place("MEMORY.md", 3)], real=False)]
    answers = key(is_complete=False, found_later=later)
    assert [answers.verdict(finding("expired", memory)) for memory in (OLD, NEW)] == ["right", "false"]
    assert answers.faults == []


def test_a_broken_reference_counts_only_where_it_is_a_labelled_drift():
    answers = key(Label([Place("notes/MEMORY.md", 1)], "drift"), root="notes")
    assert [answers.verdict(finding("broken-ref", memory)) for memory in (OLD, NEW)] == ["right", None]


@pytest.mark.parametrize(
    ("text", "labelled", "language"),
    [
        ("早市在C3", "en", "zh"),
        ("Tea at four", "zh-Hant", "en"),
        ("Bảo hành", "en", "vi"),
        ("Fermé à midi", "fr", "fr"),
    ],
)
def test_a_memorys_language(text, labelled, language):
    assert language_of(text, labelled) == language
