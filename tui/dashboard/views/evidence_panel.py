"""The evidence for one finding: side by side where there is room, else one above the other."""

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import Static

from ...render.evidence import Evidence, evidence_columns, finding_heading, finding_summary, long_folder
from ...render.text import excerpt
from ...render.trace_tree import QUOTE_CHARS, Room
from ..widgets.outline import Outline

SIDE_BY_SIDE_WIDTH = 90
ROOMY_HEIGHT = 18
SUMMARY_LINES = 2
# The guides, quotation marks and ellipses around a quote that is two links down.
QUOTE_MARGIN = 13


class EvidencePanel(Vertical):
    def __init__(self) -> None:
        super().__init__()
        self._summary = Static()
        self._summary.styles.min_height = SUMMARY_LINES
        self._left, self._right = Outline(), Outline(id="against")
        self._evidence: Evidence | None = None

    def compose(self) -> ComposeResult:
        yield self._summary
        with Horizontal():
            yield self._left
            yield self._right

    def show(self, evidence: Evidence | None) -> None:
        self._evidence = evidence
        # In a low panel each quote gets one line, so that both sides are in sight.
        quote_chars = QUOTE_CHARS if self.size.height >= ROOMY_HEIGHT else max(self.size.width - QUOTE_MARGIN, 40)
        folder = long_folder(evidence.finding) if evidence else ""
        left, right = evidence_columns(evidence, Room(quote_chars, folder)) if evidence else ([], [])
        is_split = bool(right) and self.size.width >= SIDE_BY_SIDE_WIDTH
        if is_split != self._right.display:
            self._right.display = is_split
        if not is_split and right and evidence and evidence.finding.sides:
            # One key settles a conflict, so its second side must not be scrolled out of sight by the rest of the first.
            left, right = [left[0], right[0], *left[1:]], right[1:]
        self._left.show(left if is_split else left + right)
        self._right.show(right if is_split else [])
        self._sum_up(finding_summary(evidence.finding) if evidence else Text())
        self.border_title = finding_heading(evidence.finding) if evidence else Text("Evidence")
        self.border_subtitle = Text(f"{excerpt(folder, 200)} {_source(evidence)}".lstrip() if evidence else "")

    def _sum_up(self, summary: Text) -> None:
        """Laying the screen out is slow, and not needed for one more summary of the same height."""
        lines = len(summary.wrap(self.app.console, max(self._summary.size.width, 1)))
        self._summary.update(summary, layout=max(lines, SUMMARY_LINES) != self._summary.size.height)

    def on_resize(self) -> None:
        self.show(self._evidence)


def _source(evidence: Evidence) -> str:
    return f"{excerpt(evidence.finding.basis, 40)} {evidence.finding.id}"
