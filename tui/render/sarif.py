"""A check's result as SARIF 2.1.0, for code-scanning tools."""

from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ...audit import CheckResult, FindingView, MemoryView, QuoteView
from ...audit.checks.registry import all_checks
from ...audit.rounds import Visit
from .formats import to_json
from .text import excerpt
from .workspaces_report import cause

LEVELS = {"high": "error", "medium": "warning", "low": "note"}
MAX_RELATED = 20
EXCERPT_CHARS = 200


def check_sarif(result: CheckResult, base: Path) -> str:
    return _log([_run(result, base)])


def workspaces_sarif(visits: list[Visit]) -> str:
    """A run for each workspace. The ids tell them apart for a service that keeps one result for each kind of run."""
    return _log(
        [
            (_run(shown, visit.base) if (shown := visit.shown) else _failed_run(visit))
            | {"automationDetails": {"id": f"memaudit/{quote(visit.path.as_posix().strip('/'), errors='replace')}/"}}
            for visit in visits
        ]
    )


def _log(runs: list[dict[str, Any]]) -> str:
    return to_json({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": runs})


def _run(result: CheckResult, base: Path) -> dict[str, Any]:
    problems = [
        {"level": "warning", "message": _message(source.problem or ""), "locations": [_location(source.path)]}
        for source in result.overview.problems
    ]
    return {
        **_heading(base),
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": problems}],
        "results": [_result(finding) for finding in result.findings],
        "properties": {"complete": result.overview.complete, "models": result.overview.models},
    }


def _failed_run(visit: Visit) -> dict[str, Any]:
    """It has no `results`: an empty list would say that nothing was found."""
    failure = {"level": "error", "message": _message(cause(visit.error) if visit.error else visit.status)}
    return {
        **_heading(visit.base),
        "invocations": [{"executionSuccessful": False, "toolExecutionNotifications": [failure]}],
        "properties": {"complete": False},
    }


def _heading(base: Path) -> dict[str, Any]:
    rules = [{"id": check.id, "shortDescription": {"text": check.summary}} for check in all_checks()]
    return {
        "tool": {"driver": {"name": "memaudit", "version": version("agent-memory-audit"), "rules": rules}},
        "originalUriBaseIds": {"WORKSPACE": {"uri": base.as_uri().rstrip("/") + "/"}},
    }


def _result(finding: FindingView) -> dict[str, Any]:
    items = [*finding.memories, *finding.related, *finding.quotes][: MAX_RELATED + 1]
    locations = [_item_location(item) | {"id": number} for number, item in enumerate(items)]
    is_settled = finding.status in ("dismissed", "snoozed")
    return {
        "ruleId": finding.rule,
        "level": LEVELS[finding.severity],
        "rank": round(finding.score * 100, 1),
        "message": _message(f"{finding.message} {finding.advice}"),
        "locations": locations[:1] or [_location(finding.path or ".")],
        "relatedLocations": locations[1:],
        "partialFingerprints": {"memaudit/v1": finding.id},
        "suppressions": [{"kind": "external", "justification": finding.status}] if is_settled else [],
    }


def _item_location(item: MemoryView | QuoteView) -> dict[str, Any]:
    location: dict[str, Any] = _location(item.path) | {"message": _message(excerpt(item.text, EXCERPT_CHARS))}
    end_line = item.end_line if isinstance(item, MemoryView) else item.line
    location["physicalLocation"]["region"] = {"startLine": max(item.line, 1), "endLine": max(end_line, 1)}
    return location


def _location(path: str) -> dict[str, Any]:
    return {"physicalLocation": {"artifactLocation": {"uri": quote(path), "uriBaseId": "WORKSPACE"}}}


def _message(text: str) -> dict[str, str]:
    """SARIF reads square brackets as links, and braces as placeholders."""
    return {"text": text.translate(str.maketrans({"[": "\\[", "]": "\\]", "\\": "\\\\", "{": "{{", "}": "}}"}))}
