"""Paths as a transcript or a config records them, perhaps on another machine."""

import re

_HOME = re.compile(r"(?:~|(?:\w:)?/(?:(?:home|Users)/[^/]+|root))(?:/|$)")


def slug(cwd: str) -> str:
    """Claude Code's name for a project's folder, which serves as the scope of any project."""
    return re.sub(r"[^A-Za-z0-9]", "-", cwd)


def within_home(recorded: str) -> str | None:
    """What follows the home folder, whoever's that was. None for a path that lies in none."""
    path = recorded.replace("\\", "/")
    return path[home.end() :] if (home := _HOME.match(path)) else None
