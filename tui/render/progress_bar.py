"""One line for the stage that is running, which is gone when the work is done."""

import time
from collections.abc import Iterable

from rich.console import Console, RenderableType
from rich.progress import BarColumn, Progress, SpinnerColumn, TaskProgressColumn, TextColumn

REFRESH_SECONDS = 0.05


class ProgressBar(Progress):
    def __init__(self, console: Console) -> None:
        self.above: list[RenderableType] = []
        self._stage, self._shown_at = "", 0.0
        columns = (SpinnerColumn(), TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn())
        super().__init__(*columns, console=console, transient=True, redirect_stdout=False)

    def get_renderables(self) -> Iterable[RenderableType]:
        return [*self.above, *super().get_renderables()]

    def show(self, stage: str, done: int, total: int) -> None:
        if stage != self._stage:
            for task in self.task_ids:
                self.remove_task(task)
            self.add_task(stage, total=total or None)
            self.start()
        elif time.monotonic() - self._shown_at < REFRESH_SECONDS:
            return
        self.update(self.task_ids[0], completed=done, total=total or None)
        self._stage, self._shown_at = stage, time.monotonic()
