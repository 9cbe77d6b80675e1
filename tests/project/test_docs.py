"""The reference pages name everything that there is."""

import re
import shlex
from pathlib import Path

import msgspec

from memaudit.audit import Workspace
from memaudit.audit.checks.registry import all_checks
from memaudit.audit.settings import Settings
from memaudit.tui.cli import COMMANDS
from support import run

ROOT = Path(__file__).parents[2]
PAGES = {page.name: page.read_text("utf-8") for page in (ROOT / "docs").glob("*.md")}


def named_in(*pages):
    return set(re.findall(r"`([^`\n]+)`", "".join(PAGES[page] for page in pages)))


def test_every_command_is_listed_and_has_an_example():
    assert set(COMMANDS) <= named_in("commands.md")
    for command in COMMANDS:
        assert re.search(r"^ +memaudit ", run(command, "--help").out, re.MULTILINE), command


def test_every_check_has_a_section():
    sections = set(re.findall(r"^## `(.+)`", PAGES["checks.md"] + PAGES["speakers.md"], re.MULTILINE))
    assert sections == {check.id for check in all_checks()}


def test_every_setting_is_described():
    names = {part for name in named_in(*PAGES) for part in re.findall(r"\w+", name)}
    _, tables = msgspec.json.schema_components([Settings])
    for table, schema in tables.items():
        assert set(schema["properties"]) <= names, table


def test_every_column_of_every_documented_view_is_described(sample):
    workspace = Workspace(sample)
    for views, columns in re.findall(r"^\| (`.+?`) \| .+? \| (.+) \|$", PAGES["views.md"], re.MULTILINE):
        for view in re.findall(r"\w+", views):
            assert workspace.sql(f"FROM {view} LIMIT 0").columns == re.findall(r"`(\w+)`", columns), view


def test_every_page_is_in_the_readme_and_every_link_leads_somewhere():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert set(re.findall(r"\(docs/(.+?\.md)\)", readme)) == set(PAGES)
    assert all((ROOT / link).is_file() for link in re.findall(r"\((docs/[^)#]+)", readme))
    assert {link for text in PAGES.values() for link in re.findall(r"\]\(([a-z]+\.md)", text)} <= set(PAGES)


def test_the_tour_works_as_written(monkeypatch):
    codes = []
    for line in "".join(re.findall(r"```sh\n(.*?)```", PAGES["tour.md"], re.DOTALL)).splitlines():
        program, *arguments = shlex.split(line)
        if program == "cd":
            monkeypatch.chdir(*arguments)
        else:
            codes.append(run(*arguments).code)
    assert codes == [0, 1, *[0] * (len(codes) - 2)]
    assert "under 60%" in Path("MEMORY.md").read_text("utf-8")
