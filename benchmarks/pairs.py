"""Judge labelled pairs of memory lines, each as a workspace of its own with no transcripts.

    python benchmarks/pairs.py PAIRS.jsonl [--no-models]

Each record has `a` and `b`, `heading_a`, `heading_b`, `date_a`, `date_b`, and `conflict`.
"""

import argparse
import json
import re
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from memaudit.audit import Workspace

RULES = ("contradiction", "superseded")


def write_line(folder: Path, text: str, context: str, date: str) -> None:
    """A line under a dated heading is a diary entry; any other stands in long-term memory."""
    headings = context.split(" / ")
    is_diary = re.fullmatch(r"\d{4}-\d\d-\d\d", headings[0])
    file = folder / (f"{headings[0]}.md" if is_diary else "MEMORY.md")
    line = text if text.startswith(("- ", "|")) else f"- {text}"
    titles = "".join(f"{'#' * level} {title}\n" for level, title in enumerate(headings, 2))
    with file.open("a", encoding="utf-8") as memory:
        memory.write(f"{titles}{f'<!-- observed: {date} -->' if date and not is_diary else ''}\n{line}\n\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--no-models", action="store_true")
    arguments = parser.parse_args()
    flagged: Counter[bool] = Counter()
    pairs = [json.loads(line) for line in arguments.pairs.read_text("utf-8").splitlines()]
    for pair in pairs:
        with TemporaryDirectory() as folder, TemporaryDirectory() as home:
            for side in "ab":
                write_line(Path(folder), pair[side], pair[f"heading_{side}"], pair[f"date_{side}"])
            queue = Workspace(folder, home=Path(home), models=not arguments.no_models).check().failing()
        is_flagged = any(finding.rule in RULES for finding in queue)
        flagged[pair["conflict"]] += is_flagged
        if is_flagged != pair["conflict"]:
            print("missed" if pair["conflict"] else "false ", pair["a"], "|", pair["b"])
    conflicts = sum(pair["conflict"] for pair in pairs)
    print(
        f"{flagged[True]} of {conflicts} conflicts and {flagged[False]} of {len(pairs) - conflicts} look-alikes flagged"
    )


if __name__ == "__main__":
    main()
