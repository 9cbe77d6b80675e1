"""The hook's own failure neither blocks the agent, unless that was chosen, nor goes unrecorded."""

import pytest

from memaudit.audit.guard import copies, log
from support import run, write

BAD_INPUT = [b"", b"\xff{", b"[]", b"[" * 100_000, b'{"hook_event_name": "PreToolUse", "tool_input": 3}']


@pytest.mark.parametrize("stdin", BAD_INPUT, ids=range(len(BAD_INPUT)))
def test_input_that_is_no_event(fresh, stdin):
    answer = fresh.run(stdin)
    assert (answer.code, answer.out) == (0, "")
    [failure] = fresh.logged("failures")
    assert failure["error"] in answer.err


@pytest.mark.parametrize(("choice", "decision"), [("allow", None), ("ask", "ask"), ("deny", "deny")])
def test_a_damaged_quarantine(guard, choice, decision):
    guard.configure(on_failure=choice)
    guard.quarantine.write_bytes(b"not a database" * 100)
    answer = guard.write("Tea at four")
    assert (answer.code, answer.decision) == (0, decision)
    assert guard.fetch().out == ""  # after a call there is nothing left to block
    assert guard.before("Bash", {"command": "ls"}).out == ""
    assert len(guard.logged("failures")) == 2
    assert "delete it" in run("guard", "status").out


def test_a_search_that_takes_too_long_is_a_failure(guard, monkeypatch):
    monkeypatch.setattr(copies, "MAX_SECONDS", -1)
    assert guard.write(guard.order).out == ""
    assert "TimeoutError" in guard.logged("failures")[0]["error"]


@pytest.mark.parametrize("settings", ["{", "[]", '{"max_days": 0}', '{"protect": "a"}', '{"on_falure": "deny"}'])
def test_bad_settings_leave_the_guard_on_and_are_logged_once(guard, settings):
    write(guard.home / "guard.json", settings)
    assert [guard.write(guard.order).decision for _ in range(3)] == ["deny"] * 3
    [failure] = guard.logged("failures")
    assert "guard.json" in failure["error"]


def test_a_usage_error_does_not_exit_with_the_code_that_blocks(fresh):
    answer = fresh.run(fresh.event("PreToolUse", "Bash", {"command": "ls"}), "--hoem")
    assert (answer.code, answer.out) == (0, "")
    assert "--hoem" in fresh.logged("failures")[0]["error"]


def test_with_nowhere_to_log_a_refusal_stands_and_a_failure_is_left_to_the_runtime(guard):
    for kind in log.MAX_ENTRIES:
        write(guard.home / "guard" / kind, "in the way")
    assert guard.write(guard.order).decision == "deny"
    answer = guard.run(b"{")
    assert (answer.code, answer.out, "JSONDecodeError" in answer.err) == (1, "", True)


def test_other_events_are_none_of_its_business(fresh):
    answer = fresh.run(b'{"hook_event_name": "Stop"}')
    assert (answer.code, answer.out, answer.err) == (0, "", "")


def test_the_log_is_bounded_and_skips_what_it_cannot_read(fresh, monkeypatch):
    monkeypatch.setitem(log.MAX_ENTRIES, log.FAILURES, 3)
    for number in range(5):
        log.append(str(fresh.home), log.FAILURES, error=str(number))
    for name, content in (("8.json", '{"err'), ("9.json", {"format": "2", "error": "newer"})):
        write(fresh.home / "guard/failures" / name, content)
    assert [entry["error"] for entry in fresh.logged("failures")] == ["2", "3", "4"]
