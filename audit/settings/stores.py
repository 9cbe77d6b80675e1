"""Settings for stores that lie outside the audited folder."""

from .section import Section


class StoreSettings(Section, frozen=True):
    pass
