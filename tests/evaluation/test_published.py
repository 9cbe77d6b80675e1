"""The benchmark on published repositories, run on a repository of the test's own."""

import json
import subprocess

import pytest
from click.testing import CliRunner

from evaluation.__main__ import main
from support import tree_bytes, write

MEMORY = "- The lift is out until 10 March 2026.\n- The pool is shut until 12 March 2026.\n"


def git(folder, *arguments):
    identity = ["-c", "user.name=Ines", "-c", "user.email=ines@example.org"]
    return subprocess.check_output(["git", "-C", folder, *identity, *arguments], text=True).strip()


@pytest.fixture
def publish(tmp_path):
    """The labelled commit is not the last, and the clone lacks one of its files."""

    def publish(where="ines+notes"):
        clone = write(tmp_path / "clones" / where / "agent/MEMORY.md", MEMORY).parents[1]
        write(clone / "media/large.bin", "large")
        git(clone, "init", "-q")
        git(clone, "add", ".")
        git(clone, "commit", "-qm", "First")
        commit, large = git(clone, "rev-parse", "HEAD", "HEAD:media/large.bin").split()
        git(clone, "rm", "-rq", ".")
        git(clone, "commit", "-qm", "Second")
        (clone / ".git/objects" / large[:2] / large[2:]).unlink()
        fault = {"group": "expired", "at": [{"path": "agent/MEMORY.md", "line": 1}]}
        labels = {"commit": commit, "now": "2026-03-20", "root": "agent", "faults": [fault]}
        write(tmp_path / "labels/ines+notes.json", labels)
        return clone

    return publish


def measure(tmp_path, *flags):
    arguments = ["real", tmp_path / "clones", "--labels", tmp_path / "labels", "--no-models", *flags]
    return CliRunner().invoke(main, list(map(str, arguments)))


@pytest.mark.parametrize("where", ["ines+notes", "ines+notes/repo"])
def test_the_labelled_commit_is_scored_and_what_is_unjudged_is_listed(publish, tmp_path, where):
    before = tree_bytes(clone := publish(where))
    result = json.loads(measure(tmp_path, "--json").output)
    assert {"recall": 1, "precision": 0.5, "false": 0, "unjudged": 1}.items() <= result["total"].items()
    assert [remark["place"] for remark in result["remarks"]] == ["ines+notes/agent/MEMORY.md:2"]
    assert tree_bytes(clone) == before


def test_a_kept_checkout_is_used_again_and_no_repair_touches_it(publish, tmp_path):
    publish()
    kept = tmp_path / "kept"
    first = measure(tmp_path, "--keep", kept).output
    assert "unjudged ines+notes/agent/MEMORY.md:2" in first
    assert (kept / "ines+notes/media/large.bin").read_bytes() == b""
    assert "repaired: 0 right, 0 miscited, 0 false, 0 unjudged" in measure(tmp_path, "--keep", kept, "--repair").output
    [repaired] = kept.glob("repaired-*/ines+notes/agent/MEMORY.md")
    assert repaired.read_text() == "- The pool is shut until 12 March 2026.\n"
    assert measure(tmp_path, "--keep", kept).output == first


def test_a_missing_clone_or_commit_is_an_error_and_not_a_score(publish, tmp_path):
    publish()
    write(tmp_path / "labels/ada+gone.json", {"commit": "1" * 40, "now": "2026-03-20", "faults": []})
    assert "has no clone of ada+gone" in str(measure(tmp_path).exception)
    (tmp_path / "clones/ines+notes").rename(tmp_path / "clones/ada+gone")
    assert "1" * 40 in str(measure(tmp_path, "ada").exception)
