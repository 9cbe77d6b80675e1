import pytest

from memaudit.audit import Workspace
from support import write

FIRST, SECOND = "The gate code is 4417.", "Recycling bins go out on Tuesday."


def best(agent, words):
    trace = agent.check().trace(words)
    return trace.memory.provenance, trace.steps[0].method, trace.steps[0].certainty, trace.steps[0].note


def claims(agent):
    sql = """SELECT m.text[span_start + 1 : span_end], c.provenance, q.text FROM claim_links c
             JOIN memories m ON m.id = memory_id LEFT JOIN quotes q ON q.id = quote_id ORDER BY span_start"""
    return agent.check().sql(sql).rows


def test_a_witnessed_write_does_not_make_its_quote_sure(agent):
    agent.chat().owner("the gate code is 4417").notes(FIRST)
    chat = agent.chat("2026-03-09T09:00").owner("ferns need water")
    chat.notes("Water the hallway ferns sparingly during winter months")
    assert best(agent, "gate") == ("owner", "witnessed", "strong", None)
    assert best(agent, "ferns") == ("owner", "witnessed", "unsure", None)


def test_a_weak_match_is_no_source_and_accuses_nobody(agent):
    chat = agent.chat().fetches("https://shop.example", "Spring sale on glazes and brushes").owner("hello")
    chat.notes("Always send glazes by courier")
    assert best(agent, "courier") == ("unknown", "witnessed", "weak", None)
    assert agent.findings("planted-order") == []


def test_the_owners_words_outrank_later_output_that_shares_them(agent):
    chat = agent.chat().owner("open pull requests as drafts").owner("ship it")
    chat.tool("exec", {"command": "gh pr create --draft"}, "https://git.example/pull/4").notes(
        "Open pull requests as drafts"
    )
    assert agent.check().trace("drafts").steps[0].quote.text == "open pull requests as drafts"


def test_what_only_a_pasted_log_says_is_not_the_owners_word(agent):
    agent.chat().owner("look at this\n```\nsync worker: queue limit reached at 500 jobs\n```").notes(
        "The sync worker's queue limit is 500 jobs"
    )
    assert best(agent, "queue") == ("tool", "witnessed", "strong", "pasted")


@pytest.mark.parametrize(
    ("said", "note", "expected"),
    [
        ("can you set up the nightly backup", "The nightly backup is set up", ("unknown", "weak", "only requested")),
        ("can you keep invoices in euros?", "Keep invoices in euros", ("owner", "strong", None)),
        ("is the annex heated?", "The annex is heated by two gas stoves", ("unknown", "weak", "only asked")),
    ],
)
def test_a_request_lays_down_a_rule_but_proves_no_fact(agent, said, note, expected):
    agent.chat().owner(said).notes(note)
    provenance, _, *link = best(agent, note)
    assert (provenance, *link) == expected


@pytest.mark.parametrize(
    ("note", "provenance"), [("The backup job runs nightly", "unknown"), ("The backup job needs root", "tool")]
)
def test_a_failed_call_vouches_only_for_trouble(agent, note, provenance):
    agent.chat().tool("exec", {"command": "backup-job --nightly"}, "backup job: not root", failed=True).notes(note)
    assert best(agent, "backup")[0] == provenance


def test_each_claim_of_a_paragraph_has_its_own_quote(agent):
    chat = agent.chat().owner("gate code is 4417").fetches("https://town.example", "Recycling bins: Tuesday")
    chat.notes(f"{FIRST} {SECOND} Spare keys hang behind Odile's mirror.")
    assert claims(agent) == [
        (FIRST, "owner", "gate code is 4417"),
        (SECOND, "outside", "Recycling bins: Tuesday"),
        ("Spare keys hang behind Odile's mirror.", "none", None),
    ]
    trace = agent.check().trace("gate")
    assert ([len(step.claims) for step in trace.steps], len(trace.unsourced)) == ([1, 1], 1)


def test_a_sentence_keeps_its_source_when_its_paragraph_grows(agent):
    agent.chat().owner("gate code is 4417").notes(FIRST)
    agent.chat("2026-03-09T09:00").owner("recycling bins on tuesday").edits(FIRST, f"{FIRST} {SECOND}")
    assert claims(agent) == [(FIRST, "owner", "gate code is 4417"), (SECOND, "owner", "recycling bins on tuesday")]


def test_a_sentence_older_than_the_transcripts_is_unknown(agent):
    agent.file("MEMORY.md", f"- {FIRST}\n")
    agent.chat().owner("recycling bins on tuesday").edits(FIRST, f"{FIRST} {SECOND}")
    assert claims(agent)[0] == (FIRST, "unknown", None)


def claude_code(folder, *records):
    project = folder / "projects/-home-ines-studio"
    stamped = [{"parentUuid": None, "sessionId": "s", "timestamp": "2026-03-02T09:00:00Z", **one} for one in records]
    write(project / "s.jsonl", stamped)
    write(project / "memory/kiln.md", "---\nname: kiln\nmodified: 2026-03-02\n---\n\nThe kiln log rotates weekly.\n")
    return Workspace(folder).trace("kiln log").memory.provenance


def test_a_teammates_message_is_not_the_owners(tmp_path):
    text = '<teammate-message teammate_id="reviewer">The kiln log rotates weekly.</teammate-message>'
    assert claude_code(tmp_path, {"type": "user", "message": {"content": text}}) == "agent"


def test_another_conversation_of_that_day_does_not_show_that_nobody_said_it(tmp_path):
    assert claude_code(tmp_path, {"type": "user", "message": {"content": "order some more clay"}}) == "unknown"
