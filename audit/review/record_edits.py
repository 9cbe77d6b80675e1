"""Changes one record in a JSON file or in YAML front matter, and no other byte."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from ..errors import WriteBackError
from ..model import Memory
from ..sources.address import Address
from ..sources.markdown.front_matter import read_front_matter
from ..sources.records import BLOCK_COMMENT, as_list, as_record, first_text
from ..sources.three_tier.graph import NAME_KEYS, TEXT_KEYS
from .addressed_edits import Span, correction, retraction
from .markdown_edits import MOVED_ON
from .textfile import line_end, lines_with_ends

_JSON_TOKEN = re.compile(
    rf""""(?:[^"\\]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'|//[^\n]*|{BLOCK_COMMENT}|[{{}}\[\]:]|[\w.-]+""", re.DOTALL
)
_TEXT_FIELD = re.compile(r"([ -]*)text:[ \t]*")

Token = re.Match[str]


@dataclass
class _Object:
    start: int
    name: Token | None
    """The key that it stands under."""
    is_top_level: bool
    end: int = 0
    fields: dict[str, Token] = field(default_factory=dict[str, Token])

    def first(self, keys: tuple[str, ...]) -> Token | None:
        given = (self.fields[key] for key in keys if key in self.fields)
        return next((token for token in given if token[0] != "null" and _value(token)), None)


class JsonEditor:
    def __init__(self, text: str, last_cited_line: int) -> None:
        self.text = text
        self._last_cited_line = last_cited_line

    def correct(self, memory: Memory, new_text: str) -> None:
        if address := Address.of(memory):
            self._apply(correction(self.text, memory, address, new_text))
            return
        _, literal = self._locate(memory)
        self._replace(*literal.span(), json.dumps(new_text, ensure_ascii="\\u" in literal[0]))

    def retract(self, memory: Memory) -> None:
        if address := Address.of(memory):
            self._apply(retraction(self.text, memory, address))
            return
        node, _ = self._locate(memory)
        start = node.name.start() if node.name else node.start
        before, after = self.text[:start], self.text[node.end :]
        if node.is_top_level and memory.path.endswith(".json") and not (before + after).strip():
            self._replace(start, node.end, "[]")
        elif comma := re.match(r"[ \t]*,?[ \t]*\r?\n?" if node.is_top_level else r"\s*,\s*", after):
            self._replace(start, node.end + comma.end(), "")
        else:
            self._replace(len(before.rstrip().removesuffix(",")), node.end, "")

    def revalidate(self, memory: Memory, date: str) -> None:
        if Address.of(memory):
            raise WriteBackError("its file keeps no date of validation")
        node, _ = self._locate(memory)
        if "last_validated" not in node.fields:
            raise WriteBackError("the memory has no `last_validated` to write")
        self._replace(*node.fields["last_validated"].span(), json.dumps(date))

    def _apply(self, spans: list[Span]) -> None:
        for span in spans:
            self._replace(*span)

    def _replace(self, start: int, end: int, new: str) -> None:
        is_cited = self.text.count("\n", 0, start) < self._last_cited_line
        kept_ends = re.findall(r"\r?\n", self.text[start:end]) if is_cited else []
        self.text = self.text[:start] + new + "".join(kept_ends) + self.text[end:]

    def _locate(self, memory: Memory) -> tuple[_Object, Token]:
        """The object with the memory's key and text, and that text's literal."""
        found = [
            (node, literal)
            for node in _objects(self.text)
            if (literal := node.first(TEXT_KEYS)) and _value(literal) == memory.text
            if not memory.key or memory.key in map(_value, filter(None, (node.first(NAME_KEYS), node.name)))
        ]
        if len(found) != 1:
            raise WriteBackError("several records have this text and name" if found else MOVED_ON)
        return found[0]


def _objects(text: str) -> Iterator[_Object]:
    tokens = [token for token in _JSON_TOKEN.finditer(text) if token[0][0] != "/"]
    keys = {at + 2: key for at, (key, colon) in enumerate(pairwise(tokens)) if colon[0] == ":"}
    enclosing: list[_Object] = []
    for at, token in enumerate(tokens):
        if token[0] in ("{", "["):
            enclosing.append(_Object(token.start(), keys.get(at), is_top_level=not enclosing))
        elif enclosing and token[0] in ("}", "]"):
            enclosing[-1].end = token.end()
            yield enclosing.pop()
        elif enclosing and at in keys:
            enclosing[-1].fields[_value(keys[at])] = token


def _value(token: Token) -> str:
    try:
        return str(json.loads(token[0], strict=False)).strip()
    except ValueError:  # JSON5 allows bare keys and single quotes
        return token[0].strip("'").strip()


class FrontMatterEditor:
    """For the wiki's claims, in YAML's block style."""

    def __init__(self, text: str, last_cited_line: int) -> None:
        self.text = text
        self._last_cited_line = last_cited_line

    def correct(self, memory: Memory, new_text: str) -> None:
        lines, at, depth = self._locate(memory)
        end = _first_outdented(lines, at, depth + 1)
        new_line = f"{lines[at][:depth]}text: {json.dumps(new_text, ensure_ascii=False)}{line_end(lines[at])}"
        self._replace(lines, at, end, [new_line])

    def retract(self, memory: Memory) -> None:
        lines, at, depth = self._locate(memory)
        first = next(above for above in range(at, -1, -1) if lines[above][:depth].strip())
        self._replace(lines, first, _first_outdented(lines, at, depth), [])

    def _replace(self, lines: list[str], first: int, end: int, new_lines: list[str]) -> None:
        kept_ends = map(line_end, lines[first + len(new_lines) : end]) if first < self._last_cited_line else ()
        self.text = "".join([*lines[:first], *new_lines, *kept_ends, *lines[end:]])

    def _locate(self, memory: Memory) -> tuple[list[str], int, int]:
        """The file's lines, the one on which the claim's `text:` stands, and its column."""
        lines = lines_with_ends(self.text)
        page, body_start = read_front_matter([line.rstrip("\r\n") for line in lines])
        claims = [claim for claim in map(as_record, as_list(page.get("claims"))) if "text" in claim]
        places = [
            (at, len(found[1])) for at, line in enumerate(lines[:body_start]) if (found := _TEXT_FIELD.match(line))
        ]
        if len(places) != len(claims):
            raise WriteBackError("its page's claims are not one field to a line, so it has to be edited by hand")
        for claim, place in zip(claims, places, strict=True):
            if (first_text(claim, "id"), first_text(claim, "text").strip()) == (memory.key, memory.text):
                return lines, *place
        raise WriteBackError(MOVED_ON)


def _first_outdented(lines: list[str], after: int, depth: int) -> int:
    return next((at for at in range(after + 1, len(lines)) if lines[at][:depth].strip()), len(lines))
