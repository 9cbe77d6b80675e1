"""Where a workspace's state lives."""

import os
import re
from collections.abc import Generator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from ..errors import StateError
from ..model import make_id
from ..progress import Progress, silent

PRIVATE = 0o700


def memaudit_home() -> Path:
    return Path(os.getenv("MEMAUDIT_HOME") or platformdirs.user_data_dir("memaudit", False)).expanduser().absolute()


@dataclass(frozen=True)
class StateFolder:
    location: Path

    @classmethod
    def of(cls, root: Path, home: Path) -> "StateFolder":
        name = re.sub(r"[^A-Za-z0-9]+", "-", root.name).strip("-")[:40] or "workspace"
        return cls(home / "workspaces" / make_id(name, root))

    @property
    def record(self) -> Path:
        return self.location / "record.sqlite"

    @property
    def index(self) -> Path:
        return self.location / "index.duckdb"

    @property
    def shards(self) -> Path:
        return self.location / "quotes"

    @property
    def model_cache(self) -> Path:
        return self.location / "model-cache.sqlite"

    def create(self) -> None:
        try:
            for folder in (*self.location.parents[1::-1], self.location, self.shards):
                folder.mkdir(PRIVATE, parents=True, exist_ok=True)
        except OSError as error:
            cause = f"The state folder {self.location} cannot be made ({error.strerror})"
            raise StateError(f"{cause}. Set MEMAUDIT_HOME to a folder that you can write.") from error

    def scan_lock(self, progress: Progress = silent) -> AbstractContextManager[None]:
        """One scan at a time. Readers and decisions never take it."""
        return self._lock("scan", progress)

    def write_lock(self, progress: Progress = silent) -> AbstractContextManager[None]:
        """One write-back at a time, from its plan to its outcome. Never wait for the scan lock while holding it."""
        return self._lock("write", progress)

    @contextmanager
    def _lock(self, name: str, progress: Progress) -> Generator[None]:
        """The system releases it if its holder is killed."""
        from filelock import FileLock, Timeout

        self.create()
        lock = FileLock(self.location / f"{name}.lock")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            progress(f"Waiting for another {name}", 0, 0)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()
