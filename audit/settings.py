"""Settings, from the state folder or a named file. Never from the audited folder: the agent can write there."""

import tomllib
from pathlib import Path
from typing import Annotated

import msgspec

from .errors import SettingsError

FILE_NAME = "settings.toml"

Share = Annotated[float, msgspec.Meta(ge=0, le=1)]
Count = Annotated[int, msgspec.Meta(ge=1)]


class Section(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    """A table of the settings file. docs/settings.md describes every key."""


class ModelSettings(Section, frozen=True):
    enabled: bool = True
    folder: str = ""


class CheckSettings(Section, frozen=True):
    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    conflict_strength: Share = 0.5
    low_confidence: Share = 0.5
    stale_confidence: Share = 0.3
    duplicate_copies: Count = 20
    lost_lines: Count = 4


class DecaySettings(Section, frozen=True):
    rate: Share = 0.16
    importance_damping: Share = 0.8
    critical_importance: Share = 0.9


class LoadLimits(Section, frozen=True):
    claude_index_lines: Count = 200
    claude_index_bytes: Count = 25_000
    openclaw_file_chars: Count = 20_000
    openclaw_user_chars: Count = 4_000
    openclaw_total_chars: Count = 60_000


class ChatModel(Section, frozen=True):
    """A command that reads a prompt on stdin, or an OpenAI-compatible endpoint."""

    command: tuple[str, ...] = ()
    url: str = ""
    model: str = ""
    key_variable: str = ""
    timeout: Count = 60

    def __post_init__(self) -> None:
        if self.command and self.url:
            raise ValueError("give a command or a url, not both")
        if self.url and not self.url.startswith(("http://", "https://")):
            raise ValueError("a url starts with http:// or https://")


class JudgeSettings(ChatModel, frozen=True):
    max_findings: Count = 50


class Settings(Section, frozen=True):
    owners: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    models: ModelSettings = ModelSettings()
    checks: CheckSettings = CheckSettings()
    decay: DecaySettings = DecaySettings()
    limits: LoadLimits = LoadLimits()
    judge: JudgeSettings = JudgeSettings()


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
