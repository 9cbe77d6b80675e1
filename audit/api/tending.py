"""Observing and forgetting."""

from collections.abc import Generator
from contextlib import contextmanager
from datetime import date

from msgspec.structs import replace

from ..errors import SettingsError, StateError
from ..observer.results import Observed
from ..store.ledger import known_memories
from ..store.record import Record
from .deciding import Deciding

CLASHES = ("contradiction", "superseded")


class Tending(Deciding):
    def observe(
        self, *, dry_run: bool = False, since: date | None = None, limit: int | None = None, again: bool = False
    ) -> Observed:
        """Have the models in the settings write observations from the owner's messages that they have not yet read.

        A dry run asks the models, but writes nothing and keeps its place. With `again`, read messages count as new.
        """
        from ..observer.run import Run  # slow to import, and no other command needs it

        settings = self.settings.observer
        if not settings.models:
            example = '[[observer.models]]\nurl = "http://localhost:11434/v1"\nmodel = "NAME"'
            raise SettingsError(f"The Observer has no model. Name one in {self.home / 'settings.toml'}:\n{example}")
        settings = replace(settings, since=since or settings.since, max_messages=limit or settings.max_messages)
        with self._observing(), self.record() as record:
            self._catch_up(record)
            result = Run(self, record, settings, dry_run).observe(again=again)
            if not self.overview().complete:
                result.problems.append("Some files could not be read whole. `memaudit doctor` lists them.")
            if result.written and not dry_run:
                self._catch_up(record)
                result.finding_ids = self._clashes_with({one.text for one in result.written})
        return result

    @contextmanager
    def _observing(self) -> Generator[None]:
        """A run can take minutes, so a second one gives up instead of queueing. A killed run leaves no lock."""
        from filelock import FileLock, Timeout

        self.state.create()
        try:
            held = FileLock(self.state.location / "observe.lock").acquire(timeout=0)
        except Timeout as error:
            raise StateError("Another `observe` is running on this workspace, and will read what is new.") from error
        with held:
            yield

    def _catch_up(self, record: Record) -> None:
        from ..observer.place import Place

        self.check_again()
        Place(record).settle(lambda: ((one.memory.path, one.memory.text) for one in known_memories(record).values()))

    def _clashes_with(self, texts: set[str]) -> list[str]:
        return [
            finding.id
            for finding in self.findings()
            if finding.rule in CLASHES and any(one.text in texts for one in (*finding.memories, *finding.related))
        ]
