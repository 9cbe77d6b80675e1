from datetime import UTC, datetime

from memaudit.tui.dashboard.picker import Picker
from support import write
from support.screen import User


async def test_it_shows_each_agent_with_its_queue_checks_none_and_opens_the_one_chosen(story, tmp_path):
    story.workspace().check(now=datetime(2026, 3, 20, tzinfo=UTC))
    unchecked = write(tmp_path / "[b]other/MEMORY.md", "- Likes tea\n").parent
    async with Picker([story.root, unchecked]).run_test(size=(200, 12)) as pilot:
        user = User(pilot)
        await user.settle()
        for shown in ("3 in the queue", story.root.name, "folder", "not checked yet", "[b]other"):
            assert shown in user.screen
        await pilot.press("j", "enter")
    assert pilot.app.return_value == unchecked
    assert len(list(story.workspace().state.location.parent.iterdir())) == 1


async def test_a_damaged_index_is_not_rebuilt_and_escape_chooses_none(story):
    story.workspace().check()
    index = write(story.workspace().state.index, "damaged")
    async with Picker([story.root]).run_test() as pilot:
        await User(pilot).wait_for("needs a new check")
        await pilot.press("escape")
    assert (pilot.app.return_value, index.read_text()) == (None, "damaged")
