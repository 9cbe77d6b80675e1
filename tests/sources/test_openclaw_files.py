import gzip

import pytest
import zstandard

from support import write

PROVENANCE = "SELECT text, provenance FROM memories WHERE path LIKE '%{}' ORDER BY line"


def test_clawdbot_has_its_workspace_beside_it_and_names_no_owner(unpack, ask):
    root = unpack("clawdbot-2026.1")
    assert ask("SELECT path, text FROM beliefs", root) == [("../clawd/MEMORY.md", "The studio is closed on Mondays.")]
    assert ask("SELECT DISTINCT speaker FROM quotes WHERE speaker_kind = 'unknown' ORDER BY 1", root) == [
        "Dex",
        "Mira Okafor",
    ]


def test_a_copy_from_another_machine_is_traced(unpack, ask):
    assert ask(PROVENANCE.format("MEMORY.md"), unpack("jsonl-2026.3")) == [
        ("Mira wants the daily summary at 9am.", "owner"),
        ("Dex may approve studio purchases for Mira.", "outside"),
    ]


@pytest.mark.parametrize(
    ("suffix", "pack", "copies"),
    [
        (".jsonl.reset.2026-03-04T14-20-00.000Z", bytes, 1),
        (".jsonl.bak.2026-03-04T14-20-00Z", bytes, 1),
        (f".jsonl.deleted.2026-03-04T14-20-00Z.{'a' * 32}.zst", zstandard.compress, 1),
        (".jsonl.zst", lambda data: zstandard.compress(data[:50]) + zstandard.compress(data[50:]), 1),
        (".jsonl.gz", gzip.compress, 1),
        ("-topic-7.jsonl", bytes, 1),
        (".trajectory.jsonl", bytes, 0),
        (".jsonl.bak", bytes, 0),
    ],
)
def test_transcripts_by_name(agent, ask, suffix, pack, copies):
    agent.file("MEMORY.md", "- Tea.")
    live = agent.chat().owner("Tea, please.").location
    write(live.with_name(live.stem + suffix), pack(live.read_bytes()))
    live.unlink()
    assert ask("SELECT session, text FROM quotes", agent.root) == [("session-1", "Tea, please.")] * copies


def test_an_original_kept_after_migration_adds_no_second_quote(agent, ask):
    live = agent.chat().owner("Tea, please.").location
    write(agent.root / "agents/main/session-sqlite-import-archive/k.session-1.jsonl.imported-1", live.read_bytes())
    assert ask("SELECT text FROM quotes", agent.root) == ["Tea, please."]


def test_wiki_claims(unpack, ask):
    query = "SELECT line, text, confidence FROM beliefs WHERE path LIKE 'wiki/%' ORDER BY line"
    assert ask(query, unpack("sqlite-2026.9")) == [
        (8, "Mira fires the big kiln on Thursdays.", 0.9),
        (19, "Mira does her best work early in the day.", 0.4),
        (27, "Ask before booking anything at weekends.", None),
    ]


def test_a_wiki_page_with_very_many_claims(tmp_path, ask):
    claims = "".join(f"  - text: Claim {number} {'x' * 900}\n" for number in range(200))
    write(tmp_path / "page.md", f"---\npageType: entity\nclaims:\n{claims}---\n")
    assert ask("SELECT count(*), max(line) FROM beliefs") == [(200, 203)]


def test_a_workspace_that_is_missing_is_reported(agent, ask):
    agent.chat().owner("Hi")
    agent.folder.rmdir()
    write(agent.root / "openclaw.json", {"agents": {"defaults": {"workspace": "/home/ines/notes"}}})
    assert ask("SELECT path, problem FROM sources WHERE problem NOTNULL", agent.root) == [
        ("../notes", "the config's workspace is not here")
    ]


def test_a_workspace_that_is_a_link(agent, ask, tmp_path):
    agent.folder.rmdir()
    agent.folder.symlink_to(write(tmp_path / "vault/MEMORY.md", "- Tea.").parent)
    assert ask("SELECT text FROM beliefs", agent.root) == ["Tea."]
    assert ask("SELECT path FROM sources WHERE problem NOTNULL", agent.root) == []
