"""The ways to reach the judge's model. docs/judge-backends.md lists what each one switches off."""

from ...errors import ModelError, ModelUnavailableError
from ...language.chat import Reply
from ...settings.checking import JudgeSettings
from .configured import ChatEndpoint, Command
from .contract import Backend

__all__ = ["Backend", "ModelError", "ModelUnavailableError", "Reply", "available", "choose"]


def available(settings: JudgeSettings) -> list[str]:
    """The names that `choose` takes here, the default first. Runs nothing and sends nothing."""
    return ["command"] if settings.command else ["endpoint"] if settings.url else []


def choose(name: str | None, settings: JudgeSettings) -> Backend:
    """The named back end, or else the first that is available."""
    names = available(settings)
    if not names or name not in (None, *names):
        raise ModelUnavailableError("No such judge was found. Set judge.command or judge.url in the settings.")
    return Command(settings) if settings.command else ChatEndpoint(settings)
