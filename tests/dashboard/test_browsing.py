from memaudit.audit import Workspace
from memaudit.tui.dashboard.app import VIEWS, Dashboard
from support.screen import dashboard


async def test_search_blame_then_up_from_a_quote_and_back_and_forward(open_story):
    async with open_story() as user:
        await user.open("Memories")
        await user.press("/")
        await user.type("pool")
        assert "1 memory" in user.screen
        await user.press("enter", "b")
        assert "▌owner" in user.screen
        assert "1 │ ## Routines" in user.screen
        await user.press("enter", "enter", "u")
        assert "What rests on" in user.screen
        await user.press("<")
        assert "Conversation at" in user.screen
        await user.press(">")
        assert "The pool is shut until 12 March." in user.screen


async def test_a_link_can_be_rejected_in_the_trace(open_story, story):
    async with open_story() as user:
        await user.open("Memories")
        await user.press("enter", "-")
    assert story.workspace().log()[-1].action == "reject-link"


async def test_transcripts_are_searched_by_words_and_by_kind_of_speaker(open_story, story):
    story.chat().person("Dov", "the pool is lovely").fetches("https://pool.example", "The pool has six lanes.")
    async with open_story() as user:
        await user.open("Transcripts")
        assert "3 sessions" in user.screen
        await user.press("/")
        await user.type("pool from:outsider")
        assert "2 quotes" in user.screen
        assert "Dov (outsider)" in user.screen


async def test_a_query_is_run_exported_remembered_and_cancelled(open_story, home):
    async with open_story(size=(160, 60)) as user:
        await user.press(";")
        editor = user.app.pane.editor
        editor.text = "SELECT count(*) AS total FROM beliefs"
        await user.press("ctrl+j", "ctrl+s", "enter")
        assert (home / "memaudit-result.csv").read_text() == "total\n4\n"
        assert "↺ SELECT count" in user.screen
        editor.text = "SELECT sum(range) FROM range(10_000_000_000_000)"
        await user.pilot.press("ctrl+j")
        while "cancelled" not in user.screen:
            await user.pilot.press("escape")
        assert user.app.is_running


async def test_hostile_text_is_harmless_on_every_view(agent):
    hostile = "[/bold] [@click=app.quit]x[/] \x1b[2J \u202eevil 你好 until 10 March"
    agent.chat().owner(hostile + " filler" * 150_000).notes(hostile)
    async with dashboard(agent.workspace()) as user:
        assert "[/bold] [@click=app.quit]x[/] <U+001B>[2J <U+202E>evil 你好" in user.screen
        await user.press("e", "x", "enter")
        for view in VIEWS:
            await user.open(view)
            await user.press("enter", "enter", "?", "escape")
            assert not {"\x1b", "\u202e"} & set(user.screen)
            assert "That failed" not in user.screen


async def test_the_palette_goes_to_a_view_and_the_theme_is_remembered(open_story):
    async with open_story() as user:
        await user.press("t", ":")
        await user.type("go to trail")
        await user.wait_for("Go to Trail")
        await user.press("enter")
        await user.wait_for("verifies")
    async with open_story() as user:
        assert user.app.theme == "textual-light"


async def test_an_empty_folder_closes_it_with_the_reason(tmp_path):
    app = Dashboard(Workspace(tmp_path))
    await app.run_async(headless=True)
    assert "No memory and no transcripts" in str(app.failure)


async def test_the_overview_of_a_single_file(agent):
    agent.file("MEMORY.md", "- Ines takes tea at nine\n")
    async with dashboard(agent.workspace()) as user:
        await user.open("Overview")
        assert "The one file was read whole." in user.screen
