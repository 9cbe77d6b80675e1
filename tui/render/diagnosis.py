"""What `doctor` prints."""

from collections import defaultdict
from collections.abc import Iterator

from rich.console import RenderableType
from rich.text import Text

from ...audit import SourceView
from ...audit.diagnosis import Diagnosis, WorkspaceDiagnosis
from ...audit.language.plurals import counted
from .check_report import problems
from .indented import Indented
from .text import harmless

EXAMPLES_NAMED = 3


def diagnosis_report(diagnosis: Diagnosis) -> Iterator[RenderableType]:
    for workspace in diagnosis.workspaces:
        yield from _section(f"{workspace.root} ({workspace.layout})", list(_workspace_lines(workspace)))
    if not diagnosis.workspaces:
        yield Text("No memory here, and no agent in the usual places. Give a folder, or try: memaudit demo\n")
    models = [
        _fact(model, place or "not here yet; fetched when first needed") for model, place in diagnosis.models.items()
    ]
    yield from _section("Models", models)
    yield from _section("State", [_fact("home", diagnosis.home)])


def _workspace_lines(workspace: WorkspaceDiagnosis) -> Iterator[Text]:
    read: dict[str, list[SourceView]] = defaultdict(list)
    passed: dict[str, list[str]] = defaultdict(list)
    for source in workspace.sources:
        if source.note:
            passed[source.note].append(source.path)
        elif source.format != "none":
            read[source.format].append(source)
    for name, sources in sorted(read.items()):
        records = counted(sum(source.records for source in sources), "record")
        yield _fact("read", f"{name}, {records} in {counted(len(sources), 'file')}")
    for reason, paths in passed.items():
        more = f" and {len(paths) - EXAMPLES_NAMED:,} more" if len(paths) > EXAMPLES_NAMED else ""
        yield _fact("skipped", f"{', '.join(paths[:EXAMPLES_NAMED])}{more} ({reason})")
    if workspace.overview:
        yield from problems(workspace.overview)
        yield from (_fact("note", notice) for notice in workspace.overview.notices)
    yield _fact("state", workspace.state)
    yield _fact("settings", ", ".join(workspace.settings_files) or "the defaults")


def _section(title: str, lines: list[Text]) -> Iterator[RenderableType]:
    yield Text(harmless(title), "bold")
    yield Indented(*lines)
    yield Text()


def _fact(name: str, value: str) -> Text:
    return Text.assemble((f"{name}: ", "cyan"), harmless(value))
