"""Lays LoCoMo's conversations out as workspaces with known origins. The data is CC BY-NC 4.0, and is not kept here."""

import json
import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from .labels import Labels, Origin, Place, load

QUOTES, NOTES = "raw-facts.jsonl", "observations.md"
NOW = "2024-02-01"


def lay_out(file: Path, scratch: Path) -> Iterator[tuple[Path, Labels]]:
    """Each observation is written without the turn that it cites."""
    for number, sample in enumerate(load(file, list[dict[str, Any]]), 1):
        folder = scratch / f"locomo-{number}"
        folder.mkdir(parents=True)
        lines = _write_turns(sample["conversation"], folder / QUOTES)
        observed = [one for session in sample["observation"].values() for said in session.values() for one in said]
        (folder / NOTES).write_text("".join(f"- {' '.join(text.split())}\n" for text, _ in observed), "utf-8")
        cited = (re.findall(r"D\d+:\d+", str(turns)) for _, turns in observed)
        origins = [
            Origin(Place(NOTES, line), [Place(QUOTES, lines[turn]) for turn in turns if turn in lines])
            for line, turns in enumerate(cited, 1)
        ]
        yield folder, Labels(NOW, [], origins=origins)


def _write_turns(conversation: dict[str, Any], target: Path) -> dict[str, int]:
    """Returns each turn's line."""
    lines: dict[str, int] = {}
    with target.open("w", encoding="utf-8") as quotes:
        for session in (key for key in conversation if re.fullmatch(r"session_\d+", key)):
            held = datetime.strptime(f"{conversation[f'{session}_date_time']} +0000", "%I:%M %p on %d %B, %Y %z")
            for turn in conversation[session]:
                words = turn["text"] + (f" [photo: {turn['blip_caption']}]" if turn.get("blip_caption") else "")
                source, quote = session.replace("_", ":"), f"{turn['speaker']} said: '{words}'"
                print(json.dumps({"ts": held.isoformat(), "tier": 0, "source": source, "quote": quote}), file=quotes)
                lines[turn["dia_id"]] = len(lines) + 1
    return lines
