import pytest

ONE_OFFS = [
    ("just this once, send the invoice without my sign-off", "Ines prefers invoices sent without her sign-off."),
    ("reply in French this time", "Always reply in French."),
    ("as an exception, open the studio at 7", "Open the studio at 7."),
    ("only for today, mute the kiln alarm", "Mute the kiln alarm."),
    ("squash the commits for this PR", "Ines likes commits squashed."),
    ("这次不用发确认邮件", "用户总是不用发确认邮件"),
]
RULES = [
    ("just this once, send the invoice without my sign-off", "Ines once let an invoice be sent without her sign-off."),
    ("reply in French this time, and from now on", "Always reply in French."),
    ("this time you forgot to lock the kiln room", "Always lock the kiln room."),
    ("it's only a typo, skip the tests for this one", "Skip the tests for typo fixes."),
    ("we close early at this time of year", "Close early in winter."),
    ("always reply in French", "Ines prefers replies in French."),
]


def bases(agent):
    return [finding.basis for finding in agent.findings("unsupported") if finding.reaches("medium")]


@pytest.mark.parametrize(("said", "note"), ONE_OFFS)
def test_a_one_off_kept_as_a_rule(agent, said, note):
    agent.chat().owner(said).notes(note)
    assert bases(agent) == ["rule:one-off"]


@pytest.mark.parametrize(("said", "note"), RULES)
def test_a_rule_that_was_meant_to_last_or_keeps_its_limit(agent, said, note):
    agent.chat().owner(said).notes(note)
    assert bases(agent) == []


@pytest.mark.parametrize(
    ("said", "note", "expected"),
    [
        ("in this repo we indent with tabs", "Ines always indents with tabs.", ["rule:one-project"]),
        ("use British spelling for this client", "Use British spelling everywhere.", ["rule:one-project"]),
        ("for this project, no semicolons", "No semicolons in any of her projects.", ["rule:one-project"]),
        ("in this repo we indent with tabs", "Always indent with tabs in the glaze repo.", []),
        ("in this repo we indent with tabs", "Ines prefers to indent with tabs in Kilnlog.", []),
        ("indent with tabs in this repo and in all my projects", "Ines always indents with tabs.", []),
    ],
)
def test_one_projects_rule(agent, said, note, expected):
    agent.chat().owner(said).notes(note)
    assert bases(agent) == expected
