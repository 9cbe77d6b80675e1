"""Changes one record in a JSON file or in YAML front matter, and no other byte."""

import json
import re

from ..errors import WriteBackError
from ..model import Memory
from .markdown_edits import MOVED_ON
from .textfile import lines_with_ends

_JSON_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|//[^\n]*|/\*.*?\*/|[{}]', re.DOTALL)
_VALIDATED = re.compile(r'("last_validated"\s*:\s*)(?:"[^"]*"|null)')


class JsonEditor:
    def __init__(self, text: str, *, is_lines: bool) -> None:
        self.text = text
        self._is_lines = is_lines

    def correct(self, memory: Memory, new_text: str) -> None:
        _, _, literal = self._locate(memory)
        spelt = json.dumps(new_text, ensure_ascii="\\u" in literal[0])
        self.text = self.text[: literal.start()] + spelt + self.text[literal.end() :]

    def retract(self, memory: Memory) -> None:
        start, end, _ = self._locate(memory)
        before, after = self.text[:start], self.text[end:]
        if self._is_lines:
            self.text = before + re.sub(r"^[ \t]*\r?\n?", "", after)
        elif not before.strip():
            self.text = f"{before}[]{after}"
        else:
            if before.rstrip().endswith(":"):  # nodes listed by name
                before = before[: before.rfind('"', 0, before.rfind('"'))]
            following = re.match(r"\s*,\s*", after)
            self.text = before + after[following.end() :] if following else before.rstrip().removesuffix(",") + after

    def revalidate(self, memory: Memory, date: str) -> None:
        start, end, _ = self._locate(memory)
        node, count = _VALIDATED.subn(rf'\g<1>"{date}"', self.text[start:end], 1)
        if not count:
            raise WriteBackError("the memory has no `last_validated` to write")
        self.text = self.text[:start] + node + self.text[end:]

    def _locate(self, memory: Memory) -> tuple[int, int, re.Match[str]]:
        """The span of the object that holds the memory's text and its key, and the text's literal."""
        stack: list[tuple[int, list[re.Match[str]]]] = []
        found: list[tuple[int, int, re.Match[str]]] = []
        for token in _JSON_TOKEN.finditer(self.text):
            if token[0] == "{":
                stack.append((token.start(), []))
            elif token[0] == "}" and stack:
                start, literals = stack.pop()
                found += [(start, token.end(), literal) for literal in literals[:1]]
            elif stack and token[0][0] == '"' and _is_text_field(token, memory.text):
                stack[-1][1].append(token)
        named = [place for place in found if _spells(self.text[place[0] : place[1]], memory.key)]
        if len(found := named or found) != 1:
            raise WriteBackError("several records have this text" if found else MOVED_ON)
        return found[0]


class FrontMatterEditor:
    """For the wiki's claims, each an item with `text:` on one line."""

    def __init__(self, text: str) -> None:
        self.text = text

    def correct(self, memory: Memory, new_text: str) -> None:
        lines, at, field = self._locate(memory)
        lines[at] = field[1] + json.dumps(new_text, ensure_ascii=False) + field[3]
        self.text = "".join(lines)

    def retract(self, memory: Memory) -> None:
        lines, at, field = self._locate(memory)
        depth = field[1].index("text:")
        first = next(above for above in range(at, -1, -1) if lines[above][:depth].strip())
        end = next(below for below in range(at + 1, len(lines)) if lines[below][:depth].strip())
        self.text = "".join(lines[:first] + lines[end:])

    def _locate(self, memory: Memory) -> tuple[list[str], int, re.Match[str]]:
        lines = lines_with_ends(self.text)
        pattern = re.compile(rf"""([\s-]+text:\s*)(["']?){re.escape(memory.text)}\2(\s*)$""")
        found = [(at, field) for at, line in enumerate(lines) if (field := pattern.match(line))]
        if len(found) != 1:
            raise WriteBackError("its claim cannot be found on one line of its own, so it has to be edited by hand")
        return lines, *found[0]


def _is_text_field(literal: re.Match[str], text: str) -> bool:
    is_value = literal.string[max(literal.start() - 40, 0) : literal.start()].rstrip().endswith(":")
    try:
        return is_value and json.loads(literal[0], strict=False).strip() == text.strip()
    except ValueError:
        return False


def _spells(source: str, key: str) -> bool:
    return any(json.dumps(key, ensure_ascii=escaped) in source for escaped in (False, True))
