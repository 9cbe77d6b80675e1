from memaudit.audit import Workspace
from memaudit.tui.dashboard.app import Dashboard
from memaudit.tui.dashboard.outline import Outline


async def settle(pilot):
    while True:
        await pilot.pause()
        if not any(not worker.is_finished for worker in pilot.app.workers):
            return


async def test_search_then_trace_then_read_the_conversation(sample):
    app = Dashboard(Workspace(sample))
    async with app.run_test(size=(140, 40)) as pilot:
        await settle(pilot)
        await pilot.press("/", *"visit", "enter")
        await settle(pilot)
        assert "Members can borrow" in app.screen.query_one(Outline).text
        await pilot.press("enter", "enter")
        await settle(pilot)
        assert "What should I know first?" in app.screen.query_one(Outline).text
