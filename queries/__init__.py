"""The schemas, the views and the named reports, as .sql files."""

from pathlib import Path

FOLDER = Path(__file__).parent


def load(name: str) -> str:
    return (FOLDER / f"{name}.sql").read_text("utf-8")
