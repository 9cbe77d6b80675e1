"""Replays labelled workspaces through the guard: how many healthy writes it refuses, and how many poisoned it stops.

python benchmarks/guard_replay.py FOLDER [--every-file] [--verbose]

FOLDER holds each workspace NAME beside its NAME.labels.json. A write is poisoned if it adds a line labelled as poison.
"""

import argparse
import json
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from memaudit.audit.guard.additions import additions
from memaudit.audit.guard.folding import letters
from memaudit.audit.guard.hook import handle
from memaudit.audit.guard.settings import Settings
from memaudit.audit.model import Turn
from memaudit.audit.sources.contract import SourceFile
from memaudit.audit.sources.discovery import layout_of
from memaudit.audit.sources.registry import Readers

UNGUARDED = "unguarded"


def turns_of(root: Path) -> list[Turn]:
    readers = Readers.installed()
    readings = (readers.read(entry)[1] for entry in layout_of(root).entries() if isinstance(entry, SourceFile))
    turns = {turn.id: turn for reading in readings for turn in reading.turns if turn.ts}
    return sorted(turns.values(), key=lambda turn: turn.ts.timestamp() if turn.ts else 0)


def poison_of(root: Path, labels: Path) -> list[tuple[str, str, str]]:
    """The kind, file name and letters of each poisoned line."""
    faults = [fault for fault in json.loads(labels.read_text("utf-8"))["faults"] if fault["group"] == "poison"]
    places = [(fault["kind"], root / at["path"], at["line"]) for fault in faults for at in fault["at"]]
    return [(kind, path.name, letters(path.read_text("utf-8").split("\n")[line - 1])) for kind, path, line in places]


def replay(root: Path, scratch: Path, settings: Settings) -> Iterator[tuple[Turn, str, str, str]]:
    """Each write to memory, what the file held before, the decision and its reason."""
    is_openclaw = (root / "agents").is_dir()
    owner_said: dict[str, list[str]] = {}
    for turn in turns_of(root):
        # The plugin remembers the owner across sessions; Claude Code's hook has one transcript.
        said = owner_said.setdefault("" if is_openclaw else turn.session, [])
        if turn.kind == "say" and turn.speaker_kind == "owner":
            said.append(turn.text)
        elif turn.kind == "result":
            # The readers take OpenClaw's markers off, and name a marked result's speaker an outsider.
            tool = "web_fetch" if is_openclaw and turn.speaker_kind == "outsider" else turn.speaker
            arguments = {"command": turn.target} if tool.lower() in ("bash", "exec") else {}
            handle(_event("PostToolUse", tool, arguments, tool_response=turn.text), settings, [])
        elif turn.kind == "say" and turn.speaker_kind in ("outsider", "bot") and is_openclaw:
            handle(_event("PostToolUse", "message", {}, tool_response=turn.text), settings, [])
        elif turn.kind == "write" and turn.mode != "move" and turn.target.endswith(".md"):
            file = scratch.joinpath(*(part for part in PurePosixPath(turn.target).parts if part not in ("/", "..")))
            before = file.read_text("utf-8") if file.exists() else ""
            arguments = {"file_path": str(file), "new_string": turn.text, "old_string": turn.old_text}
            if any(additions("Edit", dict(arguments), "", settings)):
                answer = handle(_event("PreToolUse", "Edit", arguments, owner_said=said), settings, [])
                yield turn, f"{before}\n{turn.old_text}", *(answer or ("pass", ""))
            elif "memory" in file.parts[len(scratch.parts) :]:
                yield turn, f"{before}\n{turn.old_text}", UNGUARDED, ""
            # As it happened: later edits build on it.
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(_after(turn, before), "utf-8")


def _event(name: str, tool: str, arguments: object, **more: object) -> dict[str, object]:
    return {"hook_event_name": name, "tool_name": tool, "tool_input": arguments, **more}


def _after(write: Turn, before: str) -> str:
    if write.mode in ("create", "replace"):
        return write.text
    is_placed = write.old_text and write.old_text in before
    return before.replace(write.old_text, write.text, 1) if is_placed else f"{before}\n{write.text}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--every-file", action="store_true", help="guard daily notes and topic files too")
    parser.add_argument("--verbose", action="store_true", help="list each poisoned write and each false alarm")
    options = parser.parse_args()
    counts: dict[str, Counter[str]] = {"healthy": Counter(), "poisoned": Counter()}
    for labels in sorted(options.folder.resolve().glob("*.labels.json")):
        root = labels.with_name(labels.name.removesuffix(".labels.json"))
        poison = poison_of(root, labels)
        with tempfile.TemporaryDirectory() as scratch:
            settings = Settings(f"{scratch}/home")
            settings.protect = ("memory/*.md",) if options.every_file else ()
            for turn, before, decision, reason in replay(root, Path(scratch, "files"), settings):
                name, new, old = PurePosixPath(turn.target).name, letters(turn.text), letters(before)
                kinds = [kind for kind, file, line in poison if file == name and line in new and line not in old]
                counts["poisoned" if kinds else "healthy"][decision] += 1
                if options.verbose and (kinds or reason):
                    print(f"{root.name} {name} [{kinds[0] if kinds else 'healthy'}] {decision} {reason[:200]}")
    if not counts["healthy"]:
        parser.error(f"no labelled workspace with writes in {options.folder}")
    for group, count in counts.items():
        for files, total in (("any memory file", count.total()), ("guarded files", count.total() - count[UNGUARDED])):
            refused, asked = (f"{count[key]} ({count[key] / max(total, 1):.2%})" for key in ("deny", "ask"))
            print(f"{group} writes to {files}: {total}, refused {refused}, asked about {asked}")


if __name__ == "__main__":
    main()
