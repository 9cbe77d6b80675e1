from datetime import UTC, datetime
from functools import partial

import pytest

from support.screen import dashboard


@pytest.fixture
def story(agent):
    """One contradiction, and two deadlines that have passed."""
    first = agent.chat().owner("send the weather report at 07:30 please")
    first.notes("## Routines", "Send the weather report at 07:30.")
    first.owner("the lift is out until 10 March").notes("Use the stairs: the lift is out until 10 March.")
    first.owner("the pool is shut until 12 March").notes("The pool is shut until 12 March.")
    second = agent.chat("2026-03-16T09:00").owner("move the weather report to 8:15 from now on")
    second.notes("## Changes", "Send the weather report at 08:15.")
    return agent


@pytest.fixture
def open_story(story):
    return partial(dashboard, story.workspace(actor="ines"), now=datetime(2026, 3, 20, tzinfo=UTC))
