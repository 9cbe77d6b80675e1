import pytest

from memaudit.audit import Workspace
from support import write


def best_quotes(folder, quotes, notes, **options):
    records = [{"ts": f"2026-03-{day:02}T10:00:00Z", "source": f"session:{day}", "quote": text} for day, text in quotes]
    write(folder / "raw-facts.jsonl", records)
    write(folder / "observations.md", "".join(f"- {note}\n" for note in notes))
    sql = """SELECT q.line FROM memories m LEFT JOIN traces t ON t.memory_id = m.id AND rank = 1
             LEFT JOIN quotes q ON q.id = t.quote_id ORDER BY m.line"""
    return [line for (line,) in Workspace(folder, **options).sql(sql).rows]


def test_the_speaker_whom_a_note_is_about_wins(tmp_path):
    quotes = [(1, "Ana said: 'I took up the cello'"), (1, "Bo said: 'Ana, I took up the cello as well'")]
    assert best_quotes(tmp_path, quotes, ["Ana took up the cello."]) == [1]


def test_a_note_cannot_rest_on_what_was_said_after_its_date(tmp_path):
    quotes = [(1, "User said: 'the van is blue'"), (20, "User said: 'the delivery van is blue'")]
    assert best_quotes(tmp_path, quotes, ["[2026-03-01] The delivery van is blue"]) == [1]


def test_chinese_and_vietnamese_need_no_spaces_and_no_accents(tmp_path):
    quotes = [
        (1, "User said: '明天记得买牛奶'"),
        (1, "User said: '仓库每周三盘点一次'"),
        (1, "User said: 'nho tuoi cay moi sang'"),
    ]
    assert best_quotes(tmp_path, quotes, ["每周三盘点仓库", "Tưới cây vào buổi sáng"]) == [2, 3]


def test_a_note_that_shares_nothing_is_left_unlinked(tmp_path):
    assert best_quotes(tmp_path, [(1, "User said: 'the van is blue'")], ["Invoices are due in a fortnight"]) == [None]


def test_a_loose_match_with_no_date_is_shown_but_decides_no_provenance(tmp_path):
    best_quotes(
        tmp_path, [(1, "User said: 'the van is blue'")], ["The blue van needs new winter tyres before the first frost"]
    )
    trace = Workspace(tmp_path).trace("tyres")
    assert (trace.memory.provenance, trace.steps[0].method) == ("unknown", "inferred")


@pytest.mark.models
def test_embeddings_link_a_paraphrase_that_shares_no_word(agent):
    agent.chat().owner("peanuts make me really ill").notes("Has a nut allergy.")
    assert agent.check().trace("allergy").steps == []
    workspace = agent.check(models=True)
    assert workspace.overview().models
    assert workspace.trace("allergy").steps[0].quote.text == "peanuts make me really ill"


@pytest.mark.models
def test_a_missing_model_falls_back_to_words_and_says_so(agent, home):
    agent.chat().owner("punch in 4417 at the gate").notes("Gate code for visitors: 4417")
    config = write(home / "offline.toml", f"[models]\nfolder = '{home / 'empty'}'\n")
    workspace = agent.check(models=True, config=config)
    assert not workspace.overview().models
    assert "words alone" in workspace.overview().notices[0]
    assert workspace.trace("Gate").memory.provenance == "owner"


def test_a_word_in_common_does_not_tie_the_owners_note_to_a_page(agent):
    agent.chat().fetches("https://shop.example", "Always order early.").owner("glazed mugs sell best")
    agent.file("MEMORY.md", "- Mugs always sell\n")
    assert [step.quote.text for step in agent.check().trace("Mugs").steps] == ["glazed mugs sell best"]
