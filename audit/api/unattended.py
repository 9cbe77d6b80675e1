"""Checks that nobody watches."""

from .reading import Reading


class Unattended(Reading):
    pass
