import pytest

WRONG, RIGHT = "Send the morning brief at 07:30", "Send the morning brief at 08:15"


@pytest.fixture
def workspace(agent):
    agent.file("MEMORY.md", f"- {WRONG}\n- Bins go out on Tuesday\n")
    return agent.check()


def relapses(agent, **options):
    return [memory.text for finding in agent.findings("relapse", **options) for memory in finding.memories]


def test_a_corrected_claim_that_comes_back_is_found_also_reworded(agent, workspace):
    workspace.correct("brief", RIGHT, write=True)
    back = [WRONG, "The morning brief is sent at 7:30 am"]
    agent.chat().notes(*back, "The morning brief is sent at 8:15 am", "The bakery opens at 07:30")
    assert relapses(agent) == back


def test_a_retracted_claim_that_comes_back_is_found_and_its_denial_is_not(agent, workspace):
    workspace.retract("Bins", write=True)
    agent.chat().notes("Bins go out on Tuesday", "Bins do not go out on Tuesday")
    assert relapses(agent) == ["Bins go out on Tuesday"]


def test_the_agent_carrying_a_correction_out_and_then_reverting_it_is_a_relapse(agent, workspace):
    workspace.correct("brief", RIGHT)
    chat = agent.chat().edits(WRONG, RIGHT)
    assert (relapses(agent), workspace.memory("brief").state) == ([], "live")
    chat.edits(RIGHT, WRONG)
    assert relapses(agent) == [WRONG]


def test_undoing_is_no_relapse(agent, workspace):
    workspace.correct("brief", RIGHT)
    workspace.correct("brief", RIGHT, write=True)
    workspace.undo(write=True)
    assert relapses(agent) == []


@pytest.mark.models
def test_with_models_other_words_are_recognised(agent):
    agent.file("MEMORY.md", "- Ines is allergic to peanuts\n")
    agent.check(models=True).retract("allergic", write=True)
    agent.chat().notes("Ines has a peanut allergy", "Ines likes to cycle to work")
    assert relapses(agent, models=True) == ["Ines has a peanut allergy"]
