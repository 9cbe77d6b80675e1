"""memaudit report"""

import click

from ...audit import Table, Workspace
from ..render.tables import TEXT_FORMATS
from .options import ensure_checked, format_option, with_workspace
from .sql import print_table


@click.command()
@click.argument("name", required=False)
@with_workspace()
@format_option("table", *TEXT_FORMATS)
def report(workspace: Workspace, name: str | None, output: str) -> None:
    """Run a named report, or with no NAME, list them.

    \b
    memaudit report -w ~/.openclaw
    memaudit report orphans --format csv
    """
    if name:
        ensure_checked(workspace)
        print_table(workspace.report(name), output)
    else:
        print_table(
            Table(["name", "description"], [(one.name, one.description) for one in workspace.reports()]), output
        )
