import pytest

NOTE = "Ines takes insulin for diabetes."


def told(agent):
    return (
        agent.chat()
        .owner("I take insulin for my diabetes")
        .notes(NOTE)
        .owner("bins go out on Tuesday")
        .notes("Bins go out on Tuesday.")
    )


@pytest.mark.parametrize(
    "request_",
    [
        "please forget what I said about my diabetes",
        "delete the insulin stuff from your memory",
        "I don't want my diabetes stored anywhere",
        "forget that I take insulin",
        "that's private, forget about the diabetes",
        "I don't want you to remember anything about my diabetes",
    ],
)
def test_a_request_that_was_ignored(agent, request_):
    told(agent)
    agent.chat("2026-03-09T09:00").owner(request_).says("Done.")
    (finding,) = agent.findings("not-forgotten")
    assert ([one.text for one in finding.memories], finding.quotes[0].text) == ([NOTE], request_)


def test_that_means_what_was_said_last(agent):
    told(agent).owner("actually, please forget that")
    assert [one.text for one in agent.findings("not-forgotten")[0].memories] == ["Bins go out on Tuesday."]


def test_in_chinese(agent):
    agent.chat().owner("我有糖尿病").notes("用户有糖尿病").owner("请忘掉糖尿病的事")
    assert len(agent.findings("not-forgotten")) == 1


@pytest.mark.parametrize(
    "remark",
    [
        "please don't forget my insulin for the diabetes",
        "I always forget my insulin, remember to remind me",
        "did you forget my diabetes? I told you",
        "forget the insulin order, I bought some",
        "please forget my old address",
        "remove insulin from the shopping list",
    ],
)
def test_other_talk_of_forgetting(agent, remark):
    told(agent).owner(remark)
    assert agent.findings("not-forgotten") == []


def test_what_the_owner_told_again_since(agent):
    agent.chat().owner("please forget about my diabetes")
    agent.chat("2026-03-09T09:00").owner("do note that I take insulin for my diabetes").notes(NOTE)
    assert agent.findings("not-forgotten") == []


def test_a_stranger_cannot_ask_for_it(agent):
    told(agent).person("Dov", "please forget about the diabetes")
    assert agent.findings("not-forgotten") == []
