"""What the shell offers for the names that only the engine knows."""

import click


def check_ids(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
    from ...audit.checks.registry import all_checks  # slow to import

    return [check.id for check in all_checks() if check.id.startswith(typed)]


def report_names(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
    from ...audit.lookup.reports import all_reports
    from ...audit.store.state import memaudit_home

    return [report.name for report in all_reports(memaudit_home()) if report.name.startswith(typed)]
