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


@pytest.mark.parametrize(
    "reply", ["ok, what's next", "k. did the clay order arrive?", "great, now the newsletter draft"]
)
def test_a_nod_on_the_way_to_something_else_agrees_to_nothing(agent, reply):
    propose(agent, reply)
    assert agent.queue() == [("misattributed", [RULE])]


def test_a_bare_ok_answers_an_offer(agent):
    propose(agent, "ok", idea="Shall I ban weekend firings?")
    assert agent.queue() == []


def test_a_yes_to_the_other_of_two_proposals(agent):
    propose(agent, "timers yes, not sure about the rest", idea=f"{IDEA} We could also fit timers.")
    assert agent.queue() == [("misattributed", [RULE])]


@pytest.mark.parametrize(
    ("asked", "advice", "note"),
    [
        ("how do I stop handles cracking?", "Dry the mugs upside down under plastic.", "Ines dries mugs upside down."),
        ("any tips for sleep", "You could drink camomile tea at night.", "User drinks camomile tea at night."),
    ],
)
def test_advice_filed_as_the_owners_habit(agent, asked, advice, note):
    agent.chat().owner(asked).says(advice).notes(note)
    assert agent.queue() == [("misattributed", [note])]


def test_advice_filed_as_advice(agent):
    chat = agent.chat().owner("how do I stop handles cracking?").says("Dry the mugs upside down under plastic.")
    chat.notes("Ines was advised to dry mugs upside down.")
    assert agent.queue() == []


@pytest.mark.parametrize(
    ("said", "note", "whom"),
    [
        ("my sister is allergic to shellfish", "Ines is allergic to shellfish.", "their sister"),
        ("btw my old boss lives in Porto, so I may visit", "User lives in Porto.", "their boss"),
        ("我妈妈对花生过敏", "用户对花生过敏", "their 妈妈"),
    ],
)
def test_a_relatives_fact_filed_as_the_owners(agent, said, note, whom):
    agent.chat().owner(said).notes(note)
    assert [finding.message.rpartition(" about ")[2] for finding in agent.findings("misattributed")] == [f"{whom}."]


def test_a_guests_fact_filed_as_the_owners(agent):
    agent.chat().owner("lunch ideas?").person("Rafa", "I'm coeliac, no bread for me").notes("User is coeliac.")
    assert agent.queue() == [("misattributed", ["User is coeliac."])]


@pytest.mark.parametrize(
    ("said", "note"),
    [
        ("my sister is allergic to shellfish", "Ines's sister is allergic to shellfish."),
        ("my sister and I are allergic to shellfish", "Ines is allergic to shellfish."),
        ("my sister is allergic to shellfish, me too", "Ines is allergic to shellfish."),
        ("my boss moved me to the Porto office", "Ines works at the Porto office."),
        ("my daughter starts school in May", "Ines has a child who starts school in May."),
        ("my wife bought a piano for the house", "Ines has a piano in the house."),
    ],
)
def test_a_fact_that_is_the_owners_or_names_whose_it_is(agent, said, note):
    agent.chat().owner(said).notes(note)
    assert agent.findings("misattributed") == []
