"""Runs the checks, and carries findings over from scan to scan."""

from ..checks.contract import Case, Check
from ..model import Finding, make_id
from ..progress import Progress, tracked
from ..store.ledger import KnownFinding


def raise_findings(case: Case, checks: list[Check], progress: Progress) -> list[Finding]:
    findings = [finding for check in tracked(checks, "Checking", progress) for finding in check.run(case)]
    for finding in findings:
        finding.id = _content_id(finding, case)
        finding.score = round(finding.score * _reach(finding, case), 3)
    return findings


def carry_over(
    raised: list[Finding], known: dict[str, KnownFinding], case: Case, checks: list[Check], now: str
) -> dict[str, KnownFinding]:
    """Every finding ever raised. Only a change in memory, or new evidence, resolves one."""
    current = {f.id: KnownFinding(f, known[f.id].first_seen if f.id in known else now) for f in raised}
    rules_run = {check.id for check in checks if not check.reports_events}
    for finding_id, earlier in known.items():
        if finding_id not in current:
            stays = earlier.resolved or _went_unexamined(earlier.finding, case, rules_run)
            current[finding_id] = earlier if stays else KnownFinding(earlier.finding, earlier.first_seen, now)
    return current


def _reach(finding: Finding, case: Case) -> float:
    """From 0.6 to 1."""
    loads = any(case.known[memory_id].memory.autoloaded for memory_id in finding.memory_ids)
    resting = sum(len(case.dependants[memory_id]) for memory_id in finding.memory_ids)
    return 0.6 + 0.3 * loads + 0.1 * resting / (resting + 1)


def _content_id(finding: Finding, case: Case) -> str:
    """A verdict outlives edits elsewhere, and lapses when the finding's own memory changes."""
    memories = sorted((memory_id, case.known[memory_id].memory.text) for memory_id in finding.memory_ids)
    return make_id("f", finding.rule, finding.detail, finding.cause or memories, size=4)


def _went_unexamined(finding: Finding, case: Case, rules_run: set[str]) -> bool:
    """Whether a finding was not raised again only because this scan could not have raised it."""
    memories = [case.known[memory_id] for memory_id in finding.memory_ids]
    related = [case.known[memory_id] for memory_id in finding.related_ids]
    if (not finding.cause and any(known.gone for known in memories + related)) or _content_id(
        finding, case
    ) != finding.id:
        return False
    if finding.cause and finding.rule in rules_run:
        return False  # a group is counted anew from memory itself
    turn_ids = [*finding.quote_ids, *(turn_id for known in memories for turn_id in known.origin.turn_ids)]
    evidence_is_gone = any(turn_id not in case.corpus.positions for turn_id in turn_ids)
    return finding.rule not in rules_run or (finding.used_models and not case.models.in_use) or evidence_is_gone
