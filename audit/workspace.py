"""The one door to the engine, for the commands, the dashboard and users' own code."""

from .api.deciding import Deciding
from .api.keeping import Keeping


class Workspace(Deciding, Keeping):
    """An agent's memory and transcripts, with memaudit's record of them."""
