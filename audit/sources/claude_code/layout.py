"""A Claude Code root: transcripts and auto memory by project, and the CLAUDE.md files that its sessions load."""

import os
import re
from collections.abc import Container, Iterator
from pathlib import Path, PurePosixPath

from ..contract import Role, SourceFile
from ..decoding import UnreadableError, decode, read_bytes, read_head
from ..layout import NEVER_READ, Layout, Passed
from ..recorded_paths import slug, within_home
from ..records import as_record, first_text, parse_lenient_json
from .subfolders import instructed_folders

MEMORY_ENTRIES = ("projects", "agent-memory", "rules", "history.jsonl", "CLAUDE.md")
PROJECT_FILES = ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md")
MANAGED_FILES = (
    "/etc/claude-code/CLAUDE.md",
    "/Library/Application Support/ClaudeCode/CLAUDE.md",
    "C:/Program Files/ClaudeCode/CLAUDE.md",
)
MAX_IMPORT_HOPS = 4
MOVED_MEMORY_KEY = "autoMemoryDirectory"

_CODE = re.compile(r"```.*?(?:```|\Z)|~~~.*?(?:~~~|\Z)|`[^`\n]*`|<!--.*?(?:-->|\Z)", re.DOTALL)
_IMPORT = re.compile(r"(?<!\S)@([\w~./-]+\.(?:md|txt))\b")


class ClaudeCodeLayout(Layout):
    name = "Claude Code"

    @staticmethod
    def is_root(folder: Path) -> bool:
        slugs = [project for project in folder.glob("projects/*") if re.match(r"-|[A-Za-z]--", project.name)]
        has_projects = any(any(project.glob("*.jsonl")) or (project / "memory").is_dir() for project in slugs)
        has_projects = has_projects or any(folder.glob("projects/*/????????-????-????-????-????????????.jsonl"))
        return has_projects or (folder in ClaudeCodeLayout.usual_places() and folder.is_dir())

    @staticmethod
    def usual_places() -> list[Path]:
        return [Path(os.getenv("CLAUDE_CONFIG_DIR") or Path.home() / ".claude").resolve()]

    @property
    def _is_live(self) -> bool:
        """Whether the paths that it records are this machine's. If not, it may be a copy from another."""
        return self.root in self.usual_places()

    def entries(self) -> Iterator[SourceFile | Passed]:
        found = list(super().entries())
        projects = {project.name: self._working_folder(project) for project in sorted(self.root.glob("projects/*"))}
        cwds = {cwd for cwd in projects.values() if cwd}
        for scope, cwd in projects.items():
            found += [*self._project_files(cwd, scope), *self._subfolder_files(cwd, scope, cwds)] if cwd else []
        above = {folder for cwd in cwds for folder in cwd.parents}
        for folder in sorted(folder for folder in above if self._is_live or folder.is_relative_to(self.root.parent)):
            found += self._instructions([folder / "CLAUDE.md", folder / "CLAUDE.local.md"], "")
        found += self._instructions([Path(file) for file in MANAGED_FILES if self._is_live], "")
        found += self._moved_memory()
        return self._with_imports(found)

    def reason_to_pass(self, location: Path) -> str | None:
        if location.parent == self.root and location.name not in MEMORY_ENTRIES:
            return super().reason_to_pass(location) or "the runtime's own, not memory"
        if location.name == "tool-results":
            return "tool output too large for its transcript, which holds the start of it"
        return None if location.suffix == ".md" else super().reason_to_pass(location)

    def describe(self, location: Path, path: str) -> SourceFile:
        parts = PurePosixPath(path).parts
        folders = [at for at, part in enumerate(parts[:-2]) if part == "projects" or part.startswith("agent-memory")]
        scope = parts[folders[-1] + 1] if folders else ""
        if location.name == "history.jsonl":
            sessions = sorted(transcript.stem for transcript in self.root.glob("projects/*/*.jsonl"))
            return SourceFile(location, path, hints={"sessions": sessions})
        if location.name == "CLAUDE.md" or "rules" in parts[:-1]:
            return SourceFile(location, path, Role(scope, 2, True, "instructions"))
        if location.name == "MEMORY.md":
            return SourceFile(location, path, Role(scope, 2, True, "index", "claude_index"))
        return SourceFile(location, path, Role(scope, purpose="topic" if location.suffix == ".md" else ""))

    def _project_files(self, cwd: Path, scope: str) -> Iterator[SourceFile | Passed]:
        if cwd / ".claude" == self.root:
            yield from self._instructions([cwd / "CLAUDE.md", cwd / "CLAUDE.local.md"], scope)
        else:
            yield from self._instructions(_family_in(cwd), scope)
            for folder in sorted(cwd.glob(".claude/agent-memory*")):
                yield from self.walk(folder)

    def _subfolder_files(self, cwd: Path, scope: str, cwds: Container[Path]) -> Iterator[SourceFile | Passed]:
        if Path.home().is_relative_to(cwd) or cwd / ".claude" == self.root:
            yield Passed(f"{self.relative(cwd)}/**", "a whole home folder is not searched for CLAUDE.md files")
        elif self._is_live or cwd.is_relative_to(self.root.parent):
            for found in instructed_folders(cwd, cwds, self):
                is_passed = isinstance(found, Passed)
                yield from [found] if is_passed else self._instructions(_family_in(found), scope, autoloaded=False)

    def _instructions(
        self, locations: list[Path], scope: str, *, autoloaded: bool = True
    ) -> Iterator[SourceFile | Passed]:
        """These load wherever they lie, so no rule for the folders around them applies."""
        for location in filter(os.path.lexists, locations):
            path, target = self.relative(location), Path(os.path.realpath(location))
            if self.is_among_credentials(location) or self.is_among_credentials(target):
                yield Passed(path, NEVER_READ)
            elif not os.path.isfile(target):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
                yield Passed(path, "not a regular file, or a link that leads nowhere", is_problem=True)
            elif target.suffix.lower() not in (".md", ".txt"):
                yield Passed(path, "a link to a file that is not text is not followed", is_problem=True)
            else:
                yield SourceFile(location, path, Role(scope, 2, autoloaded, "instructions"))

    def _with_imports(self, entries: list[SourceFile | Passed]) -> Iterator[SourceFile | Passed]:
        """An import loads with the file that names it, whatever was thought of it before."""
        by_path = {entry.path: entry for entry in entries}
        importers = [entry for entry in entries if isinstance(entry, SourceFile)]
        for _ in range(MAX_IMPORT_HOPS):
            imported = [
                entry
                for file in importers
                if file.role.purpose == "instructions"
                for entry in self._instructions(self._imports(file), file.role.scope, autoloaded=file.role.autoloaded)
                if file.role.autoloaded or entry.path not in by_path
            ]
            imported.sort(key=lambda entry: isinstance(entry, SourceFile) and entry.role.autoloaded)  # the last wins
            by_path |= {entry.path: entry for entry in imported}
            importers = list({entry.path: entry for entry in imported if isinstance(entry, SourceFile)}.values())
        return iter(by_path.values())

    def _imports(self, file: SourceFile) -> list[Path]:
        try:
            written = _IMPORT.findall(_CODE.sub("", file.head))
        except (OSError, UnreadableError):
            return []  # reported when the file itself is read
        located = (
            self._locate(path) if path.startswith(("~", "/")) else file.location.parent / path for path in written
        )
        return [Path(os.path.normpath(location)) for location in dict.fromkeys(located)]

    def _locate(self, recorded: str) -> Path:
        """In a copy, the home folder that a path speaks of is the one around the root, never this user's."""
        recorded = recorded.replace("\\", "/")
        if (inner := within_home(recorded)) is None:
            return Path(recorded)
        if self._is_live and (recorded.startswith("~") or os.path.exists(recorded)):  # noqa: PTH110 (Path.exists raises on a name that is too long)
            return Path.home() / inner if recorded.startswith("~") else Path(recorded)
        return self.root / inner.removeprefix(".claude/") if inner.startswith(".claude/") else self.root.parent / inner

    def _working_folder(self, project: Path) -> Path | None:
        """A slug cannot be reversed, so the transcripts are asked."""
        for transcript in sorted(project.glob("*.jsonl"))[:3]:
            try:
                recorded = re.search(r'"cwd":\s*("(?:[^"\\]|\\.){0,4096}+")', read_head(transcript))
                cwd = str(parse_lenient_json(recorded[1])) if recorded else ""
            except (OSError, ValueError, UnreadableError):
                continue  # reported when the file itself is read
            if (folder := self._locate(cwd)).is_absolute() and os.path.isdir(folder):  # noqa: PTH112 (as above)
                return folder
        return None

    def _moved_memory(self) -> Iterator[SourceFile | Passed]:
        try:
            text = decode(read_bytes(self.root / "settings.json"))
            settings = as_record(parse_lenient_json(text)) if MOVED_MEMORY_KEY in text else {}
        except FileNotFoundError:
            return
        except (OSError, ValueError, RecursionError, UnreadableError) as error:
            yield Passed("settings.json", f"cannot be read ({error}), and may name a memory folder", is_problem=True)
            return
        folder = self._locate(first_text(settings, MOVED_MEMORY_KEY))
        if folder.is_absolute() and os.path.isdir(folder):  # noqa: PTH112 (as above)
            yield from self.walk(folder)


def _family_in(folder: Path) -> list[Path]:
    return [*(folder / name for name in PROJECT_FILES), *sorted(folder.glob(".claude/rules/**/*.md"))]


class ClaudeProjectLayout(ClaudeCodeLayout):
    """A code project that Claude Code works in. Its other Markdown is documentation, not memory."""

    name = "Claude Code project"

    @staticmethod
    def is_root(folder: Path) -> bool:
        return (folder / ".git").exists() and any((folder / name).is_file() for name in PROJECT_FILES)

    @property
    def _is_live(self) -> bool:
        return True

    def entries(self) -> Iterator[SourceFile | Passed]:
        scope = slug(str(self.root))
        found = [Passed(".", "a code project: only its CLAUDE.md family is memory")]
        found = [*found, *self._project_files(self.root, scope), *self._subfolder_files(self.root, scope, ())]
        if (transcripts := self.usual_places()[0] / "projects" / scope).is_dir():
            found += self.walk(transcripts)
        return self._with_imports(found)
