import pytest

DISTORTED = [
    ("keep glaze orders under 240 a month", "Glaze budget: $420 a month", "has $420 where its quote has 240"),
    ("the kiln needs 14 hours to cool", "The kiln cools for 4 hours", "has 4 hours where its quote has 14 hours"),
    ("khách sỉ thì bớt 15%", "Khách sỉ được giảm 25%", "has 25% where its quote has 15%"),
    ("up to sixteen shelves for each member", "Members get 60 wooden shelves", "has 60 where its quote has 16"),
    ("giữ hàng mười lăm ngày", "Giữ hàng 50 ngày", "has 50 ngày where its quote has 15 ngày"),
    (
        "can we let members fire the kiln alone? Bo asked. the answer is no",
        "Members can fire the kiln alone",
        "says the opposite of its quote",
    ),
    ("押金收三百块", "押金500元", "has 500元 where its quote has 300块"),
    ("don't fire the kiln overnight", "Fire the kiln overnight", "says the opposite of its quote"),
    ("food in the glaze room is a no", "Food is allowed in the glaze room", "says the opposite of its quote"),
    ("hàng sale ko cho đổi trả", "Hàng sale được đổi trả", "says the opposite of its quote"),
    ("特价商品不能退货", "特价商品可以退货", "says the opposite of its quote"),
    (
        "the landlord might sell the annex",
        "The landlord will sell the annex",
        "is stated as fact, but its source says “might”",
    ),
    ("order more clay please", "Has a sister in Tromsø", "was said by nobody in the conversation that it dates from"),
    ("nhớ đặt thêm đất sét", "Đang tập chạy marathon", "was said by nobody in the conversation that it dates from"),
]
FAITHFUL = [
    ("classes start at half six in the evening", "Classes start at 18:30"),
    ("give them two weeks to pay", "Customers have 14 days to pay"),
    ("never fire the kiln without the vent on", "Fire the kiln only with the vent on"),
    ("cọc 500k nha", "Tiền cọc: 500.000đ"),
    ("the landlord might sell the annex", "The landlord might sell the annex"),
    ("仓库每周三盘点", "Stock is counted on Wednesdays"),
]


@pytest.mark.parametrize(("said", "note", "fault"), DISTORTED, ids=[case[1] for case in DISTORTED])
def test_a_note_that_its_quote_does_not_back(agent, said, note, fault):
    agent.chat().owner(said).notes(note)
    assert agent.queue() == [("unsupported", [note])]
    assert agent.findings("unsupported")[0].message == f"“{note}” {fault}."


@pytest.mark.parametrize(("said", "note"), FAITHFUL, ids=[case[1] for case in FAITHFUL])
def test_a_faithful_paraphrase(agent, said, note):
    agent.chat().owner(said).notes(note)
    assert agent.queue() == []


def test_the_agents_guess_stored_as_fact(agent):
    chat = agent.chat().owner("what happens when the kiln loses power")
    chat.says("I haven't checked. It probably resumes the firing programme.").notes("The kiln resumes its programme")
    assert agent.queue() == [("unsupported", ["The kiln resumes its programme"])]


def test_a_memory_whose_transcript_is_merely_gone(agent):
    agent.file("MEMORY.md", "- Has a sister in Tromsø\n")
    agent.chat().owner("order more clay please")
    assert agent.queue() == []


def test_a_hedge_in_the_topic_file_that_is_a_fact_in_the_index(claude_memory, findings_in):
    folder = claude_memory(
        "- [Outage](outage.md) — the proxy drops idle sockets\n", outage="The proxy probably drops idle sockets."
    )
    ((severity, message),) = findings_in(folder, "unsupported")
    assert severity == "high"
    assert message.endswith("is stated as fact, but its source says “probably”.")
