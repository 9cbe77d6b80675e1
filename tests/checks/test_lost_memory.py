LINES = ["- Fired the kiln\n", "- Paid the rent\n", "- Mixed a glaze\n", "- Swept the annex\n", "- Sold six mugs\n"]
DIARY = "memory/2026-03-02.md"


def test_a_file_overwritten_between_scans(agent):
    agent.file(DIARY, "".join(LINES))
    agent.check()
    agent.file(DIARY, "- Ordered clay\n")
    (finding,) = agent.findings("lost-memory")
    assert finding.message == "2026-03-02.md lost 5 of its 5 memories at once, such as “Fired the kiln”."


def test_an_overwrite_in_a_transcript_shows_on_the_first_scan(agent):
    agent.chat().rewrites("".join(LINES), DIARY).rewrites("- Ordered clay\n", DIARY)
    (finding,) = agent.findings("lost-memory")
    assert "overwrote 2026-03-02.md, losing 5 lines" in finding.message


def test_a_rewrite_that_keeps_the_lines_loses_nothing(agent):
    agent.chat().rewrites("".join(LINES[:3]), DIARY).rewrites("".join(LINES), DIARY)
    assert agent.findings("lost-memory") == []


def test_tidying_and_moving_are_no_loss(agent):
    agent.file(DIARY, "".join(LINES))
    agent.check()
    agent.file(DIARY, "")
    agent.file("memory/2026-03-03.md", "".join(LINES[1:]))
    assert agent.findings("lost-memory") == []
