"""The files that a shell command writes, read from its text. Nothing is ever run."""

import posixpath
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass

from ..model import WriteMode

_MAY_WRITE = re.compile(r">|\b(?:tee|mv|cp|sed|write\w*|append\w*)\b|-Content|Out-File", re.IGNORECASE)
_SCRIPT_WRITES = re.compile(r">>|\bwrite\w*\(|\bappend\w*\(|(?:Add|Set)-Content|Out-File|\b(?:sed|perl) +-\w*i")
_HEREDOC = re.compile(r"<<-?[ \t]*\\?(['\"]?)(\w+)\1([^\n]*)\n(.*?)\n?^[ \t]*\2[ \t]*$", re.DOTALL | re.MULTILINE)
_MEMORY_PATH = re.compile(r"(?<![\w~./\\:-])[\w~./\\:-]+\.(?:md|json)\b")
_SED_SUBSTITUTION = re.compile(r"s(\W)(.+?)(?<!\\)\1(.*?)(?<!\\)\1[gI]*$", re.DOTALL)
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)
_VARIABLE = re.compile(r"\$\{?(\w+)\}?")


@dataclass(frozen=True)
class FileWrite:
    path: str
    mode: WriteMode
    text: str
    old_text: str = ""


def join_path(cwd: str, path: str) -> str:
    """Join as the recording machine would have, which may have been Windows."""
    cwd, path = cwd.replace("\\", "/"), path.replace("\\", "/")
    if not path:
        return cwd
    return posixpath.normpath(path if re.match(r"[/~$]|[A-Za-z]:/", path) else posixpath.join(cwd, path))


def shell_writes(command: str, cwd: str) -> list[FileWrite]:
    if not _MAY_WRITE.search(command):
        return []
    try:
        writes = list(_Shell(cwd).replay(command))
    except ValueError:  # quoting that only a real shell can follow
        writes = []
    if not writes and _SCRIPT_WRITES.search(command):
        return [FileWrite(path, "script", command) for path in dict.fromkeys(_MEMORY_PATH.findall(command))]
    return writes


class _Shell:
    def __init__(self, cwd: str) -> None:
        self._cwd = cwd
        self._variables: dict[str, str] = {}
        self._heredocs: list[str] = []
        self._piped = ""

    def replay(self, command: str) -> Iterator[FileWrite]:
        lexer = shlex.shlex(_HEREDOC.sub(self._lift_heredoc, command).replace("\\\n", " "), None, True, "<>|&;\n")
        lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
        words: list[str] = []
        for token in (*lexer, ";"):
            if token and not token.strip("|&;\n"):
                yield from self._run(words)
                words = []
                self._piped = self._piped if token == "|" else ""
            else:
                words.append(_VARIABLE.sub(lambda name: self._variables.get(name[1], name[0]), token))

    def _lift_heredoc(self, match: re.Match[str]) -> str:
        self._heredocs.append(match[4])
        return f" << {len(self._heredocs) - 1} {match[3]}"

    def _run(self, words: list[str]) -> Iterator[FileWrite]:
        arguments, outputs = self._redirect(words)
        program, *operands = arguments or [""]
        files = [operand for operand in operands if not operand.startswith("-")]
        if assignment := _ASSIGNMENT.fullmatch(program):
            self._variables[assignment[1]] = assignment[2]
        elif program == "cd" and files:
            self._cwd = self._path(files[0])
        elif program in ("echo", "printf"):
            printed = [operand for operand in operands if not re.fullmatch(r"-[neE]+|--|(?:%s|\\n)+", operand)]
            self._piped = (" " if program == "echo" else "\n").join(printed).replace("\\n", "\n")
        elif program == "tee":
            outputs += [(">>" if {"-a", "--append"} & set(operands) else ">", file) for file in files]
        elif program in ("mv", "cp") and len(files) == 2:
            name = posixpath.basename(files[0]) if files[1].endswith("/") else ""
            yield FileWrite(self._path(files[1] + name), "move", "", self._path(files[0]))
        elif program == "cat":
            yield from (FileWrite(self._path(to), "move", "", self._path(file)) for _, to in outputs for file in files)
        elif program == "sed" and any(operand.startswith("-i") for operand in operands):
            for change in filter(None, map(_SED_SUBSTITUTION.search, files[:-1])):
                new_text, old_text = (re.sub(r"\\(\W)", r"\1", change[part].replace("\\n", "\n")) for part in (3, 2))
                yield FileWrite(self._path(files[-1]), "edit", new_text, old_text)
        if self._piped and program in ("echo", "printf", "tee", "cat"):
            for operator, path in outputs:
                yield FileWrite(self._path(path), "append" if operator == ">>" else "replace", self._piped)

    def _redirect(self, words: list[str]) -> tuple[list[str], list[tuple[str, str]]]:
        """Take the redirections out of a command: input becomes the piped text, outputs are returned."""
        arguments: list[str] = []
        outputs: list[tuple[str, str]] = []
        remaining = iter(words)
        for word in remaining:
            if word == "<<":
                number = int(next(remaining, ""))
                self._piped = "".join(self._heredocs[number : number + 1])
            elif word == "<<<":
                self._piped = next(remaining, "")
            elif word in (">", ">>", ">&", "&>"):
                path = next(remaining, "")
                if arguments[-1:] == ["2"]:
                    arguments.pop()
                elif word != ">&" and not path.startswith("/dev/"):
                    outputs.append((word, path))
            elif word not in ("{", "}", "sudo", "export"):
                arguments.append(word)
        return arguments, outputs

    def _path(self, path: str) -> str:
        return join_path(self._cwd, path)
