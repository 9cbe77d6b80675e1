"""The named reports: .sql files whose first line is a comment that describes them."""

from dataclasses import dataclass

from ... import queries


@dataclass(frozen=True)
class Report:
    name: str
    description: str
    sql: str


def all_reports() -> list[Report]:
    texts = {file.stem: file.read_text("utf-8") for file in sorted((queries.FOLDER / "reports").glob("*.sql"))}
    return [Report(name, sql.partition("\n")[0].removeprefix("--").strip(), sql) for name, sql in texts.items()]
