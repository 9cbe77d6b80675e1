"""Nothing is skipped, and nothing is read twice."""

import shutil
import subprocess
import sys

import pytest

from memaudit.audit import NothingToReadError, StateError, Workspace
from support import run, write

FACTS = ["We buy our flour from Hartley Mill.", "The shop closes on Mondays.", "Deliveries use the side door."]

KILLED_RUN = """
import os, sys
from memaudit.audit import Workspace
from memaudit.audit.observer.log_file import LogFile

append = LogFile.append
def die(*arguments):
    if sys.argv[2] == "after":
        append(*arguments)
    os._exit(9)
LogFile.append = die
Workspace(sys.argv[1]).observe()
"""


def texts(result):
    return [one.text for one in result.written]


def test_rotated_copied_half_written_and_late_transcripts(agent, endpoint):
    endpoint.chain(small=endpoint.parrot)
    chat = agent.chat().owner(FACTS[0])
    assert texts(agent.workspace().observe()) == FACTS[:1]

    whole = chat.owner(FACTS[1]).location.read_bytes()
    chat.location.unlink()
    rotated = write(chat.location.with_name("session-1.jsonl.reset.2026-03-03T00-00-00.000Z"), whole[:-40])
    agent.chat("2026-01-01T09:00").owner(FACTS[2])
    assert texts(agent.workspace().observe()) == FACTS[2:]

    shutil.copy(write(rotated, whole), chat.location)
    assert texts(agent.workspace().observe()) == FACTS[1:2]
    assert [endpoint.sent.count(fact) for fact in FACTS] == [1, 1, 1]
    assert agent.workspace().findings() == []


@pytest.mark.parametrize("time", [{"timestamp": "2026-03-02T09:00Z"}, {}])
def test_a_renamed_chat_log_is_not_read_again(tmp_path, endpoint, time):
    endpoint.chain(small=endpoint.parrot)
    log = write(tmp_path / "chat.jsonl", [{"role": "user", "content": FACTS[0], **time}])
    Workspace(tmp_path).observe()
    log.rename(tmp_path / "chat-1.jsonl")
    write(log, [{"role": "user", "content": FACTS[1], **time}])

    assert Workspace(tmp_path).observe().read == 1
    assert [endpoint.sent.count(fact) for fact in FACTS] == [1, 1, 0]


@pytest.mark.parametrize(("moment", "requests"), [("before", 2), ("after", 1)])
def test_a_kill_on_either_side_of_the_write_loses_and_doubles_nothing(agent, endpoint, moment, requests):
    endpoint.chain(small=endpoint.parrot)
    agent.chat().owner(FACTS[0])
    assert subprocess.run([sys.executable, "-c", KILLED_RUN, agent.folder, moment]).returncode == 9

    workspace = agent.check()
    workspace.observe()

    assert len(endpoint.requests) == requests
    assert (agent.folder / "memory/observations.md").read_text().count(FACTS[0]) == 1
    assert workspace.sql("SELECT actor, after FROM trail WHERE after NOT NULL").rows == [("Observer (small)", FACTS[0])]
    assert workspace.observe().read == 0


def test_a_second_run_at_once_gives_up(agent, endpoint):
    refusals = []

    def interrupting(request):
        with pytest.raises(StateError) as refusal:
            agent.workspace().observe()
        refusals.append(str(refusal.value))
        return endpoint.parrot(request)

    endpoint.chain(small=interrupting)
    agent.chat().owner(FACTS[0])

    assert texts(agent.workspace().observe()) == FACTS[:1]
    assert len(refusals) == 1 and "Another `observe` is running" in refusals[0]


def test_a_backlog_is_read_oldest_first_and_a_long_message_whole(agent, endpoint):
    endpoint.chain(
        "max_messages = 2\nbatch_chars = 500", small=lambda r: f"[1] {FACTS[2]}" if "side" in r.prompt else "NONE"
    )
    agent.chat().owner(FACTS[0]).owner(FACTS[1]).owner(f"{'And then we chatted. ' * 100}{FACTS[2]}")

    first, second = agent.workspace().observe(), agent.workspace().observe()

    assert [(result.read, result.waiting, texts(result)) for result in (first, second)] == [
        (2, 1, []),
        (1, 0, FACTS[2:]),
    ]
    assert endpoint.sent.count("chatted") == 100


def test_again_reads_what_a_poor_model_wasted(agent, endpoint):
    endpoint.chain(poor="NONE")
    agent.chat().owner(FACTS[0]).owner(FACTS[1])
    agent.workspace().observe()
    endpoint.chain(better=endpoint.parrot)

    assert "Wrote 1 observation" in run("observe", agent.folder, "--again", "--limit", 1).out
    assert texts(agent.workspace().observe()) == FACTS[1:2]


def test_an_empty_folder_is_an_error_until_it_has_a_transcript(tmp_path, endpoint):
    endpoint.chain(small=endpoint.parrot)
    for _ in range(2):
        with pytest.raises(NothingToReadError):
            Workspace(tmp_path).observe()
    write(tmp_path / "chat.jsonl", [{"role": "user", "content": FACTS[0]}])
    assert texts(Workspace(tmp_path).observe()) == FACTS[:1]


def test_messages_are_read_once_their_sender_is_named_the_owner(tmp_path, endpoint):
    endpoint.chain(small=endpoint.parrot)
    said = zip(("Ines", "Bob"), FACTS, strict=False)
    write(tmp_path / "chat.jsonl", [{"role": "user", "name": name, "content": text} for name, text in said])
    assert "Passed over 2 messages" in run("observe", tmp_path).err

    run("check", tmp_path, "--owner", "Ines")

    assert texts(Workspace(tmp_path).observe()) == FACTS[:1]
