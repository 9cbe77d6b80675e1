"""Observing and forgetting."""

from .deciding import Deciding


class Tending(Deciding):
    pass
