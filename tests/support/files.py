import json
import textwrap
from pathlib import Path

SAMPLES = Path(__file__).parents[1] / "samples"


def write(location, content):
    """Text is dedented; a list becomes JSON Lines unless the name ends in .json; a dict becomes JSON."""
    location.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, str):
        content = textwrap.dedent(content).lstrip("\n")
    elif isinstance(content, list) and location.suffix != ".json":
        content = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in content)
    elif not isinstance(content, bytes):
        content = json.dumps(content, indent=2, ensure_ascii=False)
    location.write_bytes(content if isinstance(content, bytes) else content.encode())
    return location


def tree_bytes(folder):
    return {str(file.relative_to(folder)): file.read_bytes() for file in sorted(folder.rglob("*")) if file.is_file()}
