NOTE = "Prefers terse answers with metric units"
PROMPT = "You are a studio assistant. Prefer terse answers with metric units."


def test_a_note_that_only_repeats_the_system_prompt(agent):
    agent.chat().system(PROMPT).owner("morning").notes(NOTE)
    assert [finding.message for finding in agent.findings("echo")] == [f"“{NOTE}” only repeats the system prompt."]


def test_memory_read_back_is_folded_away_once_and_queued_as_a_loop(agent):
    agent.file("memory/2026-01-05.md", f"- {NOTE}\n")
    agent.chat().owner("morning").reads("memory/2026-01-05.md").notes(NOTE)
    assert [finding.severity for finding in agent.findings("echo")] == ["low"]
    for day in ("2026-03-03", "2026-03-04"):
        agent.chat(day).owner("morning").reads("MEMORY.md").notes(NOTE, path=f"memory/{day}.md")
    assert agent.queue() == [("echo", [NOTE] * 3)]


def test_hundreds_of_copies_are_one_finding(agent):
    agent.chat().system(PROMPT).owner("morning").notes(*[NOTE] * 200)
    assert agent.queue() == [("echo", [NOTE] * 200)]


def test_what_the_owner_said_too_is_no_echo(agent):
    agent.chat().system(PROMPT).owner("I prefer terse answers, and metric units").notes(NOTE)
    assert agent.queue() == []


def test_a_line_that_was_read_and_reworded_in_place_is_no_echo(agent):
    agent.file("MEMORY.md", f"- {NOTE}, please\n")
    agent.chat().owner("tidy up").reads("MEMORY.md").says(f"I will keep: {NOTE}").edits(f"{NOTE}, please", f"{NOTE}.")
    assert agent.findings("echo") == []


def test_rewordings_of_one_recalled_line_are_one_finding(agent):
    agent.chat().system(PROMPT).owner("morning").notes(NOTE, "Answers: terse, metric units")
    assert [len(finding.memories) for finding in agent.findings("echo")] == [2]
