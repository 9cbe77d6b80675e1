"""neural-graph/ files: one node, a list of nodes, or an object with `nodes` and `edges`."""

from typing import Any

from ...model import Edge, Memory, Ref
from ..contract import Reader, Reading, SourceFile
from ..fields import parse_ref, read_confidence, read_time
from ..records import (
    LineFinder,
    Record,
    as_list,
    as_record,
    as_text,
    each_record,
    first_text,
    handle_record,
    head_has_keys,
    parse_lenient_json,
    read_text,
)

TEXT_KEYS = ("inferred", "belief", "text", "claim")
REF_KEYS = ("tier1_refs", "tier2_refs", "tier0_refs", "refs", "depends_on", "derived_from", "based_on")


def _belief(node: Record, line: int, reading: Reading) -> Memory:
    text = first_text(node, *TEXT_KEYS)
    if not text:
        raise ValueError("the node has no `inferred` text")
    key = first_text(node, "node", "id", "name")
    validated = read_time(node.get("last_validated"), line, reading)
    refs = [as_text(ref).strip() for ref_key in REF_KEYS for ref in as_list(node.get(ref_key))]
    return Memory(
        tier=2,
        text=text,
        line=line,
        end_line=line,
        form="record",
        context=key,
        key=key,
        ts=read_time(first_text(node, "created", "ts"), line, reading) or validated,
        confidence=read_confidence(node.get("confidence"), line, reading),
        importance=read_confidence(node.get("importance"), line, reading),
        validated=validated,
        expires=read_time(first_text(node, "expires", "expires_at", "valid_until"), line, reading),
        refs=[parse_ref(ref) or Ref("node", ref.removeprefix("node:"), ref) for ref in refs if ref],
        evidence=[as_text(item) for item in as_list(node.get("evidence"))],
        tags={name: as_text(node[name]) for name in ("type", "status") if name in node},
    )


def _edge(record: Record) -> Edge:
    source, target = first_text(record, "source", "from"), first_text(record, "target", "to")
    if not (source and target):
        raise ValueError("the edge lacks a source or a target")
    return Edge(source, target, first_text(record, "relation", "type", "label") or "related")


def _nodes(document: Any) -> list[Any]:
    nodes = as_record(document).get("nodes", [] if set(as_record(document)) == {"edges"} else document)
    if isinstance(nodes, dict) and nodes is not document:
        return [{"node": key, **as_record(node)} for key, node in nodes.items()]
    return as_list(nodes)


def _read(file: SourceFile, reading: Reading) -> None:
    text = read_text(file, reading)

    def add_node(node: Record, line: int) -> None:
        reading.memories.append(_belief(node, line, reading))

    if file.location.suffix == ".jsonl":
        each_record(text, reading, add_node)
        return
    document, lines = parse_lenient_json(text), LineFinder(text)
    for node in _nodes(document):
        handle_record(node, lines.line_of(first_text(as_record(node), *TEXT_KEYS)), reading, add_node)
    for edge in as_list(as_record(document).get("edges")):
        handle_record(edge, 0, reading, lambda record, _: reading.edges.append(_edge(record)))


def _claims(file: SourceFile) -> bool:
    in_graph_folder = "neural-graph" in file.path.split("/") and file.location.suffix in (".json", ".jsonl")
    return in_graph_folder or head_has_keys(file, "inferred", "node|nodes|tier1_refs")


READER = Reader("neural-graph", _claims, _read)
