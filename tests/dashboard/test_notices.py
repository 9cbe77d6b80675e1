"""Warnings and errors stay until they are read."""

from memaudit.audit import MemauditError
from memaudit.tui.dashboard.live import Live
from memaudit.tui.dashboard.widgets.notices import Notice


async def test_each_stays_until_a_key_or_a_click_and_a_repeat_is_listed_once(open_story):
    async with open_story(size=(80, 24)) as user:
        user.app.post_message(Notice("The disk is [/nearly] \x1b[2J full."))
        for _ in range(3):
            user.app.post_message(Live.Failed(MemauditError("The folder is gone.")))
        await user.press("j", "enter", "escape", "]")
        for shown in ("The check failed", "The folder is gone.", "m marks it as read · 1 more"):
            assert shown in user.screen
        await user.press("m")
        assert "The folder is gone." not in user.screen
        assert "The disk is [/nearly] <U+001B>[2J full." in user.screen
        await user.pilot.click("Notices")
        await user.press("m")
        assert "marks it as read" not in user.screen


async def test_a_write_that_is_refused_says_why(open_story, story):
    async with open_story() as user:
        (story.folder / "MEMORY.md").chmod(0o444)
        await user.press("2", "w")
        assert "Not written" in user.screen
        assert "MEMORY.md" in user.app.notices.unread[-1].text
