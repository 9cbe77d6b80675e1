"""Settings, from the state folder or a named file. Never from the audited folder: the agent can write there."""

import tomllib
from pathlib import Path

import msgspec

from .errors import SettingsError

FILE_NAME = "settings.toml"


class Section(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    """A table of the settings file. docs/settings.md describes every key."""


class ModelSettings(Section, frozen=True):
    enabled: bool = True
    folder: str = ""


class CheckSettings(Section, frozen=True):
    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()


class Settings(Section, frozen=True):
    owners: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    models: ModelSettings = ModelSettings()
    checks: CheckSettings = CheckSettings()


def load_settings(*files: Path) -> Settings:
    """A later file's keys win over an earlier one's."""
    merged: dict[str, object] = {}
    settings = Settings()
    for file in files:
        try:
            for key, value in tomllib.loads(file.read_text("utf-8-sig")).items():
                earlier = merged.get(key)
                merged[key] = earlier | value if isinstance(earlier, dict) and isinstance(value, dict) else value
            settings = msgspec.convert(merged, Settings)
        except OSError as error:
            raise SettingsError(f"{file}: {error.strerror}") from error
        except (ValueError, msgspec.ValidationError) as error:
            raise SettingsError(
                f"{file}: {str(error).replace('Object contains unknown field', 'unknown key')}"
            ) from error
    return settings
