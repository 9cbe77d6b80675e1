"""Named reports and exports."""

from .reading import Reading


class Reporting(Reading):
    pass
