"""Settings of `watch` and its alerts."""

import re
from typing import Annotated, Literal

import msgspec

from .section import Count, Minutes, Section

Seconds = Annotated[float, msgspec.Meta(ge=0, le=3600)]


class WatchSettings(Section, frozen=True):
    every_minutes: Annotated[float, msgspec.Meta(gt=0, le=1_000_000)] = 15
    quiet_seconds: Seconds = 2
    missing_seconds: Seconds = 15
    timeout_minutes: Minutes = 120
    poll: bool = False


class AlertSettings(Section, frozen=True):
    url: str = ""
    url_variable: str = ""
    token_variable: str = ""
    command: tuple[str, ...] = ()
    severity: Literal["high", "medium", "low"] = "medium"
    include_text: bool = False
    max_findings: Count = 20
    trouble_minutes: Annotated[int, msgspec.Meta(ge=0, le=1_000_000)] = 10
    attempts: Annotated[int, msgspec.Meta(ge=1, le=10)] = 3
    retry_seconds: Seconds = 2
    timeout: Annotated[int, msgspec.Meta(ge=1, le=3600)] = 10

    def __post_init__(self) -> None:
        if self.url and self.url_variable:
            raise ValueError("give a url or a url_variable, not both")
        if self.url and not self.url.startswith(("http://", "https://")):
            raise ValueError("a url starts with http:// or https://")
        # A secret pasted here by mistake would be shown when the variable is found missing.
        if not all(re.fullmatch(r"(?:[A-Z_][A-Z0-9_]*)?", name) for name in (self.url_variable, self.token_variable)):
            raise ValueError("url_variable and token_variable take the name of an environment variable, in capitals")
        if self.token_variable and not (self.url or self.url_variable):
            raise ValueError("a token_variable needs a url or a url_variable")
