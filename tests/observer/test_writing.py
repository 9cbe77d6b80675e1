"""What the Observer writes, and how the rest of memaudit reads it."""

import pytest

from memaudit.audit import MemauditError, Workspace
from support import run, write
from support.files import tree_bytes

BRIEF = "The morning brief goes out at 08:15."
FLOUR = "We buy our flour from Hartley Mill."
LOG = "memory/observations.md"


def links(workspace):
    sql = """SELECT o.text, method, q.text FROM observations o JOIN links ON memory_id = o.id
             JOIN quotes q ON q.id = target_id ORDER BY o.line, rank"""
    return workspace.sql(sql).rows


def test_a_fact_is_written_with_a_reference_that_resolves_and_is_in_the_trail_once(agent, endpoint):
    agent.chat().owner("hello there").says("Hello.").owner("Send the morning brief at 08:15 from now on")
    endpoint.chain(small=f"Here are the notes:\n[2] rule: {BRIEF}")
    workspace = agent.workspace()

    result = workspace.observe()

    assert (result.read, result.problems, [one.text for one in result.written]) == (2, [], [BRIEF])
    assert (agent.folder / LOG).read_text() == (
        f"# Observations\n\n- [2026-03-02] {BRIEF} <!-- dc:type=rule -->\n"
        "  - [src: session:session-1 | confidence: high | tier0_ref: msg_id:e4]\n"
    )
    assert links(workspace) == [(BRIEF, "declared", "Send the morning brief at 08:15 from now on")]
    assert workspace.check().findings == []
    entries = workspace.sql("SELECT actor, action, after, why FROM trail WHERE action <> 'first-scan'").rows
    assert entries == [("Observer (small)", "added", BRIEF, f"observed in {result.written[0].quote_id}")]
    assert run("verify", "-w", agent.folder).code == 0


def test_a_line_that_only_looks_like_the_observers_is_not_credited_to_it(agent, endpoint):
    agent.chat().owner(BRIEF)
    endpoint.chain(small=endpoint.parrot)
    agent.workspace().observe()
    log = agent.folder / LOG
    log.write_text(log.read_text() + log.read_text().replace(BRIEF, FLOUR))

    actors = dict(agent.check().sql("SELECT after, actor FROM trail WHERE action = 'added'").rows)

    assert actors == {BRIEF: "Observer (small)", FLOUR: "outside edit"}


def test_an_accepted_proposal_cites_both_turns_and_is_the_owners(agent, endpoint):
    agent.chat().says("Shall I order the flour from Hartley Mill every Monday?").owner("yeah do that")
    endpoint.chain(small="[1] decision: Flour is ordered from Hartley Mill every Monday.")
    workspace = agent.workspace()
    workspace.observe()

    assert [(method, quote[:7]) for _, method, quote in links(workspace)] == [
        ("declared", "yeah do"),
        ("declared", "Shall I"),
    ]
    assert workspace.memory("Hartley").provenance == "owner"
    assert workspace.findings() == []


def test_a_clash_becomes_a_finding_and_overwrites_nothing(agent, endpoint):
    agent.chat().owner("The morning brief goes out at 07:30").notes("The morning brief goes out at 07:30")
    agent.chat("2026-03-09T09:00").owner("Change of plan: the morning brief goes out at 08:15")
    endpoint.chain(small=f"[2] decision: {BRIEF}")
    workspace = agent.workspace()

    [finding] = map(workspace.finding, workspace.observe().finding_ids)

    assert (finding.rule, len(finding.memories)) == ("contradiction", 2)
    assert (agent.folder / "MEMORY.md").read_text() == "- The morning brief goes out at 07:30\n"


def test_the_samples_lines_and_the_references_to_them_stay_as_they_are(sample, endpoint):
    write(sample / "sessions/2026-06-01.jsonl", [{"role": "user", "content": FLOUR, "timestamp": "2026-06-01T09:00Z"}])
    endpoint.chain("since = 2026-06-01", small=endpoint.parrot)
    workspace, before = Workspace(sample), (sample / "observations.md").read_bytes()
    queries = ("FROM links WHERE target_tier = 1 AND method = 'declared'", "SELECT id FROM findings")
    earlier = [sorted(workspace.sql(query).rows) for query in queries]

    assert [one.path for one in workspace.observe().written] == ["observations.md"]

    assert (sample / "observations.md").read_bytes().startswith(before)
    assert [sorted(workspace.sql(query).rows) for query in queries] == earlier
    assert links(workspace)[-1] == (FLOUR, "declared", FLOUR)


@pytest.mark.parametrize(
    "content",
    [
        b"## Never do\r\n- Open on Sundays",
        "Date: 2026-01-05\n- 🔴 09:00 Opened late <!-- dc:type=event -->\n".encode("utf-16"),
        b"- Caf\xe9 opens late\n\nSuppliers:\n",
        b"- Opens late\n```\nunclosed",
    ],
)
def test_any_earlier_content_is_kept_and_lends_the_new_line_nothing(agent, endpoint, content):
    log = agent.file(LOG, content)
    agent.chat().owner(FLOUR)
    endpoint.chain(small=endpoint.parrot)
    workspace = agent.workspace()

    assert workspace.observe().is_complete

    assert log.read_bytes().startswith(content)
    assert (workspace.memory("Hartley").context, links(workspace)[-1]) == ("Observations", (FLOUR, "declared", FLOUR))
    assert (b"\r\n" in content) == log.read_bytes().endswith(b"\r\n")


def test_each_claude_code_project_gets_its_own_file(tmp_path, endpoint):
    for project, text in (("-srv-bakery", FLOUR), ("-srv-news", BRIEF)):
        record = {"type": "user", "uuid": f"u{project}", "sessionId": f"s{project}", "timestamp": "2026-03-02T09:00Z"}
        write(
            tmp_path / f"projects/{project}/s{project}.jsonl", [record | {"message": {"role": "user", "content": text}}]
        )
    endpoint.chain(small=endpoint.parrot)
    workspace = Workspace(tmp_path)

    written = {one.path: one.text for one in workspace.observe().written}

    assert written == {f"projects/-srv-bakery/{LOG}": FLOUR, f"projects/-srv-news/{LOG}": BRIEF}
    assert sorted(links(workspace)) == [(BRIEF, "declared", BRIEF), (FLOUR, "declared", FLOUR)]


@pytest.mark.parametrize("link", ["memory", LOG])
def test_a_link_out_of_the_workspace_is_refused_before_any_model_is_asked(agent, endpoint, tmp_path, link):
    outside = write(tmp_path / "elsewhere/observations.md", "- Private\n")
    (agent.folder / link).parent.mkdir(exist_ok=True)
    (agent.folder / link).symlink_to(outside if link == LOG else outside.parent)
    agent.chat().owner(FLOUR)
    endpoint.chain(small=endpoint.parrot)

    outcome = run("observe", agent.folder)

    assert (outcome.code, endpoint.requests, outside.read_text()) == (2, [], "- Private\n")
    assert "cannot be written" in outcome.err


def test_a_dry_run_shows_what_it_would_write_and_drop_and_keeps_its_place(agent, endpoint):
    agent.chat().owner(FLOUR)
    endpoint.chain(small=f"[1] {FLOUR}\n[1] The owner keeps \x1b[31mbees")
    before = tree_bytes(agent.root)

    shown = run("observe", agent.folder, "--dry-run").out

    assert f"+ {FLOUR}" in shown and "Would write 1 observation" in shown and "<U+001B>[31mbees  dropped" in shown
    assert tree_bytes(agent.root) == before
    assert [one["text"] for one in run("observe", agent.folder, "--format", "json").json["written"]] == [FLOUR]
    assert run("observe", agent.folder).out == "The owner has said nothing new.\n"


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("", "has no model"),
        ('[[observer.models]]\nmodel = "x"', "needs a command or a url"),
        ('[observer]\nfile = "../x.md"', "inside the agent's folder"),
    ],
)
def test_bad_settings_say_what_to_do(agent, home, settings, cause):
    write(home / "state/settings.toml", settings)
    with pytest.raises(MemauditError, match=cause):
        agent.workspace().observe()
