"""What a command asks of the person before it acts, and what it tells them to type next."""

import shlex
from pathlib import Path

import click

from ..render.text import harmless
from .options import is_at_terminal


def agrees(question: str, *, yes: bool, unasked: bool) -> bool:
    """`unasked` is the answer where there is no terminal to ask at."""
    return yes or (click.confirm(question, err=True) if is_at_terminal() else unasked)


def next_command(*words: object) -> str:
    """It names the workspace if this command did: an entry's number means another decision in any other."""
    path: Path | None = click.get_current_context().params.get("path")
    return harmless(shlex.join(["memaudit", *map(str, words), *(("-w", str(path)) if path else ())]))


def way_back(seq: int, *, was_written: bool) -> str:
    return f"To take it back: {next_command('undo', seq, *(['--write'] if was_written else []))}"
