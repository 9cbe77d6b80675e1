"""memaudit trace"""

import click

from ...audit import Workspace
from ..render.formats import versioned_json
from ..render.text import address, excerpt
from ..render.trace_tree import impact_branch, rich_tree, trace_branch
from ..terminal import emit, notify, show
from .options import ensure_checked, format_option, with_workspace

OTHER_MATCHES_NAMED = 5


@click.command()
@click.argument("what", nargs=-1, required=True)
@with_workspace()
@format_option("text", "json")
@click.option("--impact", is_flag=True, help="Go up from a quote, session, speaker, page or memory.")
def trace(workspace: Workspace, what: tuple[str, ...], output: str, impact: bool) -> None:
    """Follow a memory down to its quotes. WHAT is an id, FILE:LINE, or words from the memory.

    \b
    memaudit trace MEMORY.md:14 -w ~/.openclaw
    memaudit trace morning brief -w ~/.openclaw
    memaudit trace --impact Dex -w ~/.openclaw
    """
    ensure_checked(workspace)
    asked = " ".join(what)
    if impact:
        impacts = workspace.impact(asked)
        if output == "json":
            emit(versioned_json({"impact": impacts}))
        else:
            show(*(rich_tree(impact_branch(found)) for found in impacts))
        return
    found = workspace.trace(asked)
    others = [memory for memory in workspace.memories(asked, limit=50) if memory.id != found.memory.id]
    if output == "json":
        emit(versioned_json({"trace": found, "other_matches": others}))
        return
    show(rich_tree(trace_branch(found)))
    for other in others[:OTHER_MATCHES_NAMED]:
        notify(f"{address(other)}  {excerpt(other.text, 70)}", "also matches", "cyan")
