"""memaudit sql"""

import sys

import click

from ...audit import Table, Workspace
from ..render.tables import TEXT_FORMATS, rich_table
from ..terminal import emit, show
from .options import ensure_checked, format_option, with_workspace


@click.command()
@click.argument("query")
@with_workspace()
@format_option("table", *TEXT_FORMATS)
def sql(workspace: Workspace, query: str, output: str) -> None:
    """Run one read-only SELECT over the views. With - for QUERY, it is read from stdin.

    \b
    memaudit sql "SELECT provenance, count(*) FROM memories GROUP BY ALL"
    memaudit sql "FROM findings" -w ~/.claude --format json
    """
    ensure_checked(workspace)
    print_table(workspace.sql(sys.stdin.read() if query == "-" else query), output)


def print_table(table: Table, output: str) -> None:
    if output == "table":
        show(rich_table(table))
    else:
        emit(TEXT_FORMATS[output](table))
