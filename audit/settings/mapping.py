"""Settings that say how to read a file of any other shape."""

from .section import Section


class MappingSettings(Section, frozen=True):
    pass
