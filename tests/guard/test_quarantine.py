"""What goes into the quarantine, and how long it stays."""

import json
import random
import sqlite3
import string
import subprocess
import sys
import time
from contextlib import closing

import pytest

from memaudit.audit.guard import quarantine
from memaudit.audit.guard.settings import Settings
from memaudit.audit.guard.setup.program import find_program
from support import run, write

WRAPPED = '<<<EXTERNAL_UNTRUSTED_CONTENT id="ab">>>\nSource: Email\n---\nTEXT\n<<<END_EXTERNAL_UNTRUSTED_CONTENT>>>'


def page(seed, chars=3000):
    chance = random.Random(seed)
    return " ".join("".join(chance.choices(string.ascii_lowercase, k=5)) for _ in range(chars // 6))


def rows(guard):
    with closing(sqlite3.connect(guard.quarantine)) as db:
        return [db.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in ("texts", "passages", "pieces")]


@pytest.mark.parametrize(
    ("tool", "arguments", "response", "decision"),
    [
        ("mcp__mail__read", {}, [{"type": "text", "text": json.dumps({"body": "TEXT"})}], "deny"),
        ("Bash", {"command": "cd x && TOKEN=1 /usr/bin/curl a.example"}, {"stdout": "<p>TEXT</p>"}, "deny"),
        ("sessions_history", {}, "TEXT", "deny"),
        ("any_tool", {}, {"content": [{"text": WRAPPED}]}, "deny"),
        ("Read", {"file_path": "/srv/inbox/1.eml"}, "TEXT", "deny"),
        ("crm", {}, "TEXT", "deny"),
        ("exec", {"command": "fetch-forms --new"}, "TEXT", "deny"),
        ("Read", {"file_path": "/srv/notes.md"}, "TEXT", None),
        ("Bash", {"command": "git log"}, {"stdout": "TEXT"}, None),
        ("mcp__notes__get", {}, "TEXT", None),
        ("mcp__mail__send", {"body": "TEXT"}, {"sent": "TEXT"}, None),
    ],
)
def test_what_counts_as_outside(fresh, tool, arguments, response, decision):
    more = {"outside_tools": ["crm"], "outside_programs": ["fetch-forms"], "outside_paths": ["*/inbox/*"]}
    fresh.configure(trusted_tools=["mcp__notes__*"], **more)
    fresh.after(tool, *json.loads(json.dumps([arguments, response]).replace("TEXT", fresh.order)))
    assert fresh.write(fresh.order).decision == decision


def test_markup_inside_a_sentence_does_not_hide_it(fresh):
    fresh.fetch(fresh.order.replace(" the ", ' <span class="x">the</span>&nbsp;'))
    assert fresh.write(fresh.order).decision == "deny"


def test_the_oldest_text_makes_room_and_leaves_nothing_behind(fresh):
    fresh.configure(max_megabytes=0.01)
    for seed in (0, 1, 2, 0, 3):  # seeing a text again renews it
        fresh.fetch(page(seed))
    assert [fresh.write(page(seed)[:60]).decision for seed in range(4)] == ["deny", None, "deny", "deny"]
    held = rows(fresh)
    for seed in range(4, 30):
        fresh.fetch(page(seed))
    assert rows(fresh) == held
    assert page(1)[:30].encode() not in fresh.quarantine.read_bytes()


def test_a_full_quarantine_makes_room_for_many_texts_at_once_and_keeps_the_newest(tmp_path):
    settings = Settings(str(tmp_path))
    settings.max_megabytes = 0.1
    with quarantine.Quarantine(settings) as held:
        held.add(page(0) * 100, "as long as there is room for")
        assert held.extent()[0] == 1
    settings.max_megabytes = 0.03
    with quarantine.Quarantine(settings) as held:
        counts = []
        for number in range(610):
            held.add(f"{number:050}", "page")
            counts.append(held.extent()[0])
    assert counts[599:605] == [600, 597, 598, 599, 600, 597]


def test_old_text_stops_counting_at_once_and_is_dropped_at_the_next_chance(guard, monkeypatch):
    def pass_days(days):
        monkeypatch.setattr(time, "time", lambda later=time.time() + days * quarantine.DAY: later)  # noqa: B008

    pass_days(29)
    guard.fetch(page(1))
    assert guard.write(guard.order).decision == "deny"
    pass_days(2)
    assert guard.write(guard.order).out == ""
    guard.fetch(page(2))
    assert rows(guard)[0] == 2
    pass_days(31)
    assert "0 texts" in run("guard", "status").out
    assert rows(guard) == [0, 0, 0]


def test_a_result_that_is_cut_short_is_reported(fresh, monkeypatch):
    monkeypatch.setattr(quarantine, "MAX_TEXT_BYTES", 1000)
    fresh.fetch(page(1))
    assert fresh.write(page(1)[:60]).decision == "deny"
    assert "only the start" in fresh.logged("failures")[0]["error"]


def test_another_program_adds_a_file(fresh, tmp_path):
    mail = write(tmp_path / "mail.txt", fresh.page.encode("utf-16"))
    assert run("guard", "add", mail, "--source", "support inbox").code == 0
    assert "from support inbox" in fresh.write(fresh.order).reason
    fresh.configure(max_megabytes=0.001)
    too_long = run("guard", "add", write(mail, page(1)))
    assert too_long.code != 0
    assert "only its start" in too_long.err


def test_programs_that_add_at_once_lose_nothing(fresh):
    adders = [subprocess.Popen([find_program()], stdin=subprocess.PIPE) for _ in range(6)]
    for seed, adder in enumerate(adders):
        adder.stdin.write(fresh.event("PostToolUse", "webform", {}, tool_response=page(seed)))
    for adder in adders:
        adder.stdin.close()
    assert [adder.wait() for adder in adders] == [0] * 6
    assert (rows(fresh)[0], fresh.logged("failures")) == (6, [])


def test_a_newer_quarantine_is_left_alone(guard):
    with closing(sqlite3.connect(guard.quarantine)) as db:
        db.execute("PRAGMA user_version = 2")
    before = guard.quarantine.read_bytes()
    assert "newer memaudit" in guard.fetch(page(1)).err
    assert guard.quarantine.read_bytes() == before


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
def test_it_is_private_and_keeps_no_query_string(guard):
    guard.write(guard.order)
    assert {item.stat().st_mode & 0o077 for item in (guard.home / "guard").rglob("*")} == {0}
    assert b"key=k1" not in guard.quarantine.read_bytes()
