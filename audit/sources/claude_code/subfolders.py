"""The instructions below a project's folder. Claude Code loads each when it works on a file beside or beneath it."""

import os
from collections import deque
from collections.abc import Container, Iterator
from pathlib import Path

from ..layout import TOOL_FOLDERS, Layout, Passed

MAX_FOLDERS = 50_000
_SIGNS = frozenset({"claude.md", "claude.local.md", ".claude"})


def instructed_folders(project: Path, other_projects: Container[Path], layout: Layout) -> Iterator[Path | Passed]:
    """The nearest first, so that a limit costs only the deepest. No link is followed, and no file is opened."""
    waiting = deque([project])
    for _ in range(MAX_FOLDERS):
        if not waiting:
            return
        folder = waiting.popleft()
        try:
            with os.scandir(folder) as listing:
                is_folder = {entry.name: entry.is_dir(follow_symlinks=False) for entry in listing}
        except OSError as error:
            # No problem: Claude Code runs as this user too, and projects often hold a container's closed folders.
            yield Passed(layout.relative(folder), f"not searched for CLAUDE.md files ({error.strerror})")
            continue
        if folder != project and not _SIGNS.isdisjoint(map(str.lower, is_folder)):
            yield folder
        names = (name for name in is_folder if is_folder[name] and name[0] != "." and name not in TOOL_FOLDERS)
        waiting += (inner for name in sorted(names) if (inner := folder / name) not in other_projects)
    if waiting:
        limit = f"only the nearest {MAX_FOLDERS:,} of its folders were searched for CLAUDE.md files"
        yield Passed(f"{layout.relative(project)}/**", limit, is_problem=True)
