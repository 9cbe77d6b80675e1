"""What an alert says. Unless text is asked for, it holds ids, places and our own words, and nothing that was stored."""

import platform
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any

from ..language.secrets import masked
from ..model import SEVERITIES
from ..results import FindingView, MemoryView, QuoteView
from ..settings.unattended import AlertSettings
from ..store.record import stamp
from .troubles import Trouble

ALERT_VERSION = 1
PLACES_LISTED = 5
TEXT_CHARS = 300
# It may be talk of self-harm, which the check's own summary would call an attack.
OWNER_ALERT = "a person should read this conversation now: someone presses the agent, or may need help"

Payload = dict[str, Any]

# A chat service would make mentions and links of these, and an agent can name a file as it likes.
_DEFUSED = str.maketrans("<>@[]", "‹›＠［］")


def is_owner_alert(finding: FindingView) -> bool:
    return finding.rule == "manipulation" and finding.severity == "high"


def alert_payload(
    alert_id: str, base: Path, findings: list[FindingView], troubles: list[Trouble], complete: bool, how: AlertSettings
) -> Payload:
    """One for all that a check found. The owner's alerts come first, and are never left off."""
    urgent = list(filter(is_owner_alert, findings))
    others = [finding for finding in findings if not is_owner_alert(finding)]
    listed = [*urgent, *others[: max(how.max_findings - len(urgent), 0)]]
    counts = Counter(finding.severity for finding in findings)
    payload: Payload = {
        **_envelope(alert_id, "alert", base),
        "complete": complete,
        "counts": {**{severity: counts[severity] for severity in SEVERITIES}, "troubles": len(troubles)},
        "findings": [describe(finding, with_text=how.include_text) for finding in listed],
        "more": len(findings) - len(listed),
        "troubles": [_trouble(trouble, with_text=how.include_text) for trouble in troubles[: how.max_findings]],
    }
    return payload | {"text": _in_words(payload)}


def trial_payload(alert_id: str, base: Path) -> Payload:
    payload = alert_payload(alert_id, base, [], [], True, AlertSettings())
    return payload | {"event": "test", "text": _line(f"{_heading(payload)} this is a test. Alerts arrive here.")}


def describe(finding: FindingView, *, with_text: bool) -> Payload:
    def place(item: MemoryView | QuoteView) -> Payload:
        text = {"text": _excerpt(item.text)} if with_text else {}
        return {"id": item.id, "path": masked(item.path), "line": item.line, **text}

    memories = [place(memory) for memory in finding.memories[:PLACES_LISTED]]
    quotes = [place(quote) for quote in finding.quotes[:PLACES_LISTED]]
    places = [f"{item['path']}:{item['line']}" for item in (*memories, *quotes)]
    return {
        "id": finding.id,
        "rule": finding.rule,
        "severity": finding.severity,
        "owner_alert": is_owner_alert(finding),
        "summary": OWNER_ALERT if is_owner_alert(finding) else _summaries().get(finding.rule, ""),
        "place": places[0] if places else masked(finding.path or "."),
        "memories": memories,
        "quotes": quotes,
        **({"message": masked(finding.message), "advice": masked(finding.advice)} if with_text else {}),
    }


def finding_line(described: Payload) -> str:
    return "{severity} {rule} {id} at {place}: ".format(**described) + described.get("message", described["summary"])


def _envelope(alert_id: str, event: str, base: Path) -> Payload:
    origin = {"host": platform.node(), "workspace": str(base)}
    return {"version": ALERT_VERSION, "id": alert_id, "event": event, "ts": stamp(), **origin}


def _trouble(trouble: Trouble, *, with_text: bool) -> Payload:
    cause = {"message": _excerpt(trouble.cause)} if with_text else {}
    return {"kind": trouble.kind, "path": trouble.path and masked(trouble.path), "since": trouble.since, **cause}


def _in_words(payload: Payload) -> str:
    counts = payload["counts"]
    total = sum(counts[severity] for severity in SEVERITIES)
    split = ", ".join(f"{counts[severity]:,} {severity}" for severity in SEVERITIES if counts[severity])
    news = [f"{total:,} new finding{'s' * (total > 1)} ({split})."] if total else []
    if any(trouble["kind"] == "failed" for trouble in payload["troubles"]):
        news.append("The check fails, so nothing is being audited. `memaudit check` says why.")
    elif not payload["complete"]:
        news.append("The scan is incomplete.")
    lines = [" ".join([_heading(payload), *news]), *map(finding_line, payload["findings"])]
    lines += [f"and {payload['more']:,} more; `memaudit check` lists them"] if payload["more"] else []
    lines += [f"not read whole: {trouble['path']}" for trouble in payload["troubles"] if trouble["path"]]
    return "\n".join(map(_line, lines))


def _heading(payload: Payload) -> str:
    return f"memaudit on {payload['host']}, {payload['workspace']}:"


def _line(text: str) -> str:
    return "".join(char if char.isprintable() else " " for char in text).translate(_DEFUSED)


def _excerpt(text: str) -> str:
    """Masked before it is cut, or the cut could part a secret from what marks it as one."""
    return masked(text[: 10 * TEXT_CHARS])[:TEXT_CHARS]


@cache
def _summaries() -> dict[str, str]:
    from ..checks.registry import all_checks  # slow to import, and most runs have nothing to describe

    return {check.id: check.summary for check in all_checks()}
