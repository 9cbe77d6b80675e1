"""What a tool call did to files, whichever runtime's spelling it uses."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from .records import Record, as_list, as_record, first_text
from .shell import FileWrite, join_path, shell_writes

WRITE_TOOLS = frozenset({"write", "write_file", "create_file"})
EDIT_TOOLS = frozenset({"edit", "multiedit", "edit_file", "str_replace"})
APPEND_TOOLS = frozenset({"append", "append_file"})
FILE_CHANGING_TOOLS = WRITE_TOOLS | EDIT_TOOLS | APPEND_TOOLS | {"apply_patch"}
SHELL_TOOLS = frozenset({"bash", "exec", "shell", "powershell"})

_PATCH_FILE = re.compile(r"^\*\*\* (Add|Update|Delete) File: (.+)$", re.MULTILINE)
_PATCH_MOVE = re.compile(r"^\*\*\* Move to: (.+)$", re.MULTILINE)


def file_writes(
    tool: str, arguments: Record, cwd: str, before: str | None = None, when: datetime | None = None
) -> list[FileWrite]:
    cwd = join_path(cwd, first_text(arguments, "workdir", "cwd"))
    writes = _writes(tool.lower(), arguments, cwd, before, when)
    return [replace(write, path=join_path(cwd, write.path)) for write in writes if write.path]


def _writes(tool: str, arguments: Record, cwd: str, before: str | None, when: datetime | None) -> Iterator[FileWrite]:
    path = first_text(arguments, "file_path", "path")
    content = first_text(arguments, "content")
    if tool in WRITE_TOOLS:
        yield FileWrite(path, "replace" if before is None else "edit" if before else "create", content, before or "")
    elif tool in APPEND_TOOLS:
        yield FileWrite(path, "append", content)
    elif tool in EDIT_TOOLS:
        for edit in map(as_record, as_list(arguments.get("edits") or arguments)):
            new_text = first_text(edit, "newText", "new_string", "new_str")
            yield FileWrite(path, "edit", new_text, first_text(edit, "oldText", "old_string", "old_str"))
    elif tool == "apply_patch":
        yield from _patch_writes(first_text(arguments, "input", "patch"), cwd)
    elif tool in SHELL_TOOLS:
        command = first_text(arguments, "command", "cmd")
        yield from _patch_writes(command, cwd) if "*** Begin Patch" in command else shell_writes(command, cwd, when)


def _patch_writes(patch: str, cwd: str) -> Iterator[FileWrite]:
    parts = _PATCH_FILE.split(patch)
    for action, path, body in zip(parts[1::3], map(str.strip, parts[2::3]), parts[3::3], strict=True):
        lines = body.split("\n")
        added, removed = ("\n".join(line[1:] for line in lines if line.startswith(sign)) for sign in "+-")
        if added or removed:
            yield FileWrite(path, "create" if action == "Add" else "edit", added, removed)
        if moved := _PATCH_MOVE.search(body):
            yield FileWrite(moved[1].strip(), "move", "", join_path(cwd, path))
