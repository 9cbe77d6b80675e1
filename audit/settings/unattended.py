"""Settings of `watch` and its alerts."""

from .section import Section


class WatchSettings(Section, frozen=True):
    pass


class AlertSettings(Section, frozen=True):
    pass
