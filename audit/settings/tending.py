"""Settings of the Observer and of forgetting."""

from .section import Section


class ObserverSettings(Section, frozen=True):
    pass


class ForgetSettings(Section, frozen=True):
    pass
