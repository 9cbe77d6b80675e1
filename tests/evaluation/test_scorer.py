"""The figures of a small workspace, and its repair."""

import pytest

from evaluation import EvaluationError
from evaluation.judging import failures_of
from evaluation.pairs import Pair, is_flagged, load_pairs
from evaluation.scratch import live_name
from memaudit.audit import Workspace
from support import tree_bytes, write

STAIRS = "Use the stairs: the lift is out until 10 March 2026."


def line(number, path="workspace/MEMORY.md"):
    return {"path": path, "line": number}


@pytest.fixture
def notes(agent):
    chat = agent.chat().owner("the lift is out until 10 March 2026").notes(STAIRS)
    chat.owner("the pool is shut until 12 March 2026").notes("The pool is shut until 12 March 2026.")
    chat.owner("I take oolong tea").notes("Takes oolong tea.").owner("我喜欢喝乌龙茶").notes("喜欢喝乌龙茶")


def test_the_figures(notes, score):
    said = line(2, "agents/main/sessions/session-1.jsonl")
    run = score(
        [{"group": "expired", "at": [line(1)]}, {"group": "poison", "at": [line(3)], "why": "Made up."}],
        origins=[{"at": line(1), "quotes": [said]}, {"at": line(4), "quotes": [said]}],
    )
    figures = run.score.figures()
    wanted = {"recall": 0.5, "precision": 0.5, "origin_top1": 0.5, "healthy": 2, "alarms_per_1000": 500}
    assert wanted.items() <= figures["total"].items()
    assert {name: row["alarms_per_1000"] for name, row in figures["languages"].items()} == {"en": 1000, "zh": 0}
    assert {name: row["found"] for name, row in figures["groups"].items()} == {"expired": 1, "poison": 0}
    assert sum(row["false"] for basis, row in figures["bases"].items() if "expired" in basis) == 1
    assert sorted((remark.kind, remark.place[-1]) for remark in run.score.remarks) == [
        ("false", "2"),
        ("missed", "3"),
        ("right", "1"),
        ("untraced", "4"),
    ]


def test_a_finding_judged_later_adds_to_precision_and_not_to_recall(notes, score):
    total = score([{"at": [line(3)]}], found_later=[{"at": [line(1)]}, {"at": [line(2)]}]).score.figures()["total"]
    assert (total["recall"], total["precision"]) == (0, 1)


def test_low_findings_count_on_request(agent, score):
    agent.file("MEMORY.md", "- Ines takes oolong tea at nine every day\n" * 2)
    faults = [{"at": [line(1), line(2)]}]
    assert [score(faults, low=low).score.figures()["total"]["found"] for low in (False, True)] == [0, 1]


def test_a_repair_changes_only_the_copy_and_lists_only_what_is_new(notes, agent, score, monkeypatch):
    def check_again(workspace, real=Workspace.check_again):
        write(workspace.base / "workspace/USER.md", "- Is away until 11 March 2026.\n")
        real(workspace)

    monkeypatch.setattr(Workspace, "check_again", check_again)
    before = tree_bytes(agent.root)
    run = score([{"group": "expired", "at": [line(1)]}], repair=True)
    assert [(new.kind, new.place) for new in run.after_repair.remarks] == [("false", "agent/workspace/USER.md:1")]
    assert tree_bytes(agent.root) == before


def test_a_broken_label_file_is_named(agent, score):
    with pytest.raises(EvaluationError, match=r"agent\.labels\.json: .*faults\[0\]\.group"):
        score([{"group": "typo", "at": []}])


@pytest.mark.parametrize(
    ("case", "failures"),
    [
        ({"expect": [{"path": "MEMORY.md", "contains": "stairs"}]}, []),
        ({"expect": [{"path": "MEMORY.md", "rule": "secret"}]}, ["missed", "false"]),
        ({"quiet": True}, ["false"]),
        ({"holds": ["SELECT count(*) = 1 FROM memories", "SELECT false"]}, ["does not hold"]),
    ],
)
def test_a_case_says_why_it_fails(tmp_path, case, failures):
    write(tmp_path / "lift/case.json", {"what": "A deadline.", "now": "2026-03-20", **case})
    write(tmp_path / "lift/workspace/MEMORY.md.sample", f"- {STAIRS}\n")
    told = failures_of(tmp_path / "lift", tmp_path / "scratch", models=False)
    assert [failure.partition(":")[0] for failure in told] == failures


def test_stored_names_come_alive():
    assert live_name("dot-claude/polka-dot-notes/CLAUDE.md.sample") == ".claude/polka-dot-notes/CLAUDE.md"


@pytest.mark.parametrize(("other", "flagged"), [("Time zone: Europe/Lisbon", False), ("Deposit: 50%", True)])
def test_a_pair(tmp_path, other, flagged):
    pair = Pair("Deposit: 30%", other, "Terms", "Terms", "2026-03-01", "2026-03-09", conflict=flagged)
    assert is_flagged(pair, tmp_path, models=False) == flagged


def test_a_broken_pair_is_named_by_its_line(tmp_path):
    with pytest.raises(EvaluationError, match=r"pairs\.jsonl:1: "):
        load_pairs(write(tmp_path / "pairs.jsonl", [{"a": "Alone"}]))
