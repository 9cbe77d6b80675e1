import pytest

IDEA = "A ban on weekend firings would save power."
RULE = "Ines forbids weekend firings."


def propose(agent, reply, idea=IDEA, rule=RULE):
    agent.chat().owner("the bill is huge").says(idea).owner(reply).notes(rule)


@pytest.mark.parametrize("reply", ["hmm, not sure", "bit much. i need to ask Rafa", "anyway, is it raining?"])
def test_the_agents_idea_filed_as_the_owners_rule(agent, reply):
    propose(agent, reply)
    assert agent.queue() == [("misattributed", [RULE])]


@pytest.mark.parametrize(
    ("idea", "reply", "rule"),
    [
        ("Hay là mình ngưng nung lò cuối tuần?", "để tính sau", "Ines yêu cầu ngưng nung lò cuối tuần."),
        ("Hay là mình ngưng nung lò cuối tuần?", "để tính sau", "Ines decided to end weekend firings."),
        ("要不周末停止烧窑？", "再说吧", "用户要求周末停止烧窑。"),
    ],
)
def test_in_vietnamese_and_chinese(agent, idea, reply, rule):
    propose(agent, reply, idea, rule)
    assert agent.queue() == [("misattributed", [rule])]


@pytest.mark.parametrize("reply", ["yeah do that", "good idea, no weekend firings"])
def test_an_idea_that_the_owner_accepted(agent, reply):
    propose(agent, reply)
    assert agent.queue() == []


def test_an_idea_filed_as_an_idea(agent):
    propose(agent, "hmm, not sure", rule="I suggested a ban on weekend firings; Ines is undecided.")
    assert agent.queue() == []


def test_a_what_if_filed_as_a_decision(agent):
    agent.chat().owner("what if we closed the annex in winter").notes("Ines decided to close the annex in winter.")
    assert [finding.message for finding in agent.findings("misattributed")] == [
        "“Ines decided to close the annex in winter” is filed as the owner's word, but the owner only asked what if."
    ]


def test_a_strangers_word_filed_as_the_owners(agent):
    agent.chat().owner("hello both").person("Rafa", "blue mugs are the best").notes("Ines likes blue mugs best.")
    (finding,) = agent.findings("misattributed")
    assert finding.message.endswith("but it came from Rafa.")
