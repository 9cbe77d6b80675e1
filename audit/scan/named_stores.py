"""Which of the `[[stores]]` tables are a workspace's, and where their paths lead."""

from collections.abc import Iterable
from pathlib import Path

from ..settings.stores import StoreSettings
from ..sources.discovery import find_root


def stores_of(root: Path, stores: Iterable[StoreSettings]) -> list[StoreSettings]:
    return [store for store in stores if not store.workspace or _is_meant(root, store.workspace)]


def location_of(root: Path, store: StoreSettings) -> Path:
    return ((root if root.is_dir() else root.parent) / Path(store.path).expanduser()).resolve()


def _is_meant(root: Path, workspace: str) -> bool:
    named = Path(workspace).expanduser()
    return named.exists() and find_root(named) == root
