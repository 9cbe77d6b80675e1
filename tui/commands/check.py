"""memaudit check"""

from datetime import datetime

import click

from ...audit import Workspace
from ...audit.model import SEVERITIES, Severity
from ..render.check_report import check_report
from ..render.formats import check_json
from ..render.sarif import check_sarif
from ..terminal import emit, notify, progress_bar, show
from ..tuning import collect_garbage_rarely
from .options import format_option, now_option, path_argument, with_workspace

EXIT_FINDINGS = 1
EXIT_INCOMPLETE = 2


@click.command()
@with_workspace(path_argument)
@format_option("text", "json", "sarif")
@now_option
@click.option(
    "--fail-on",
    type=click.Choice(SEVERITIES),
    default="medium",
    show_default=True,
    help="The least severity that exits with 1.",
)
@click.option("--all", "show_all", is_flag=True, help="List low findings too.")
@click.option("--strict", is_flag=True, help="Exit with 2 if a file could not be read whole.")
@click.option("--exit-zero", is_flag=True, help="Exit with 0 whatever is found.")
@click.option("--select", multiple=True, metavar="CHECK", help="Run only these checks.")
@click.option("--ignore", multiple=True, metavar="CHECK", help="Skip these checks.")
@click.option("--owner", "owners", multiple=True, metavar="NAME_OR_ID", help="Who the owner is. It is remembered.")
def check(
    workspace: Workspace,
    output: str,
    now: datetime | None,
    fail_on: Severity,
    show_all: bool,
    strict: bool,
    exit_zero: bool,
    select: tuple[str, ...],
    ignore: tuple[str, ...],
    owners: tuple[str, ...],
) -> int:
    """Load what changed, link it to its quotes, and check it.

    \b
    memaudit check ~/.openclaw
    memaudit check ~/.claude --format json --fail-on high
    """
    collect_garbage_rarely()
    workspace.choose_checks(
        select=",".join(select).replace(",", " ").split(), ignore=",".join(ignore).replace(",", " ").split()
    )
    if owners:
        workspace.name_owners(owners)
    with progress_bar(workspace):
        result = workspace.check(now=now)
    if output == "text":
        show(*check_report(result, show_low=show_all or fail_on == "low"))
    else:
        emit(check_json(result) if output == "json" else check_sarif(result, workspace.base))
        for source in result.overview.problems:
            notify(f"{source.path}: {source.problem}", "not read whole")
    for notice in result.overview.notices:
        notify(notice)
    if strict and not result.overview.complete:
        return EXIT_INCOMPLETE
    return EXIT_FINDINGS if result.failing(fail_on) and not exit_zero else 0
