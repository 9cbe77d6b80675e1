from memaudit.audit import Workspace
from support import write


def observe(folder, confidence):
    write(folder / "observations.md", f"- Ines cycles to the studio <!-- dc:confidence={confidence} -->\n")


def test_a_belief_on_a_doubtful_observation(tmp_path, believe, findings_in):
    observe(tmp_path, 0.3)
    believe()
    assert findings_in(tmp_path, "weak-basis") == [
        ("medium", "“Ines is fit” rests on observations.md:1, whose confidence is only 0.30.")
    ]


def test_a_belief_surer_than_its_support_is_capped(tmp_path, believe, findings_in):
    observe(tmp_path, 0.6)
    believe(confidence=0.95)
    assert findings_in(tmp_path, "weak-basis") == [
        ("medium", "“Ines is fit” claims a confidence of 0.95, but its support has at most 0.60.")
    ]
    assert list(Workspace(tmp_path).sql("SELECT current_confidence FROM memories WHERE tier = 2").rows) == [(0.6,)]


def test_a_small_lead_is_no_claim(tmp_path, believe, findings_in):
    observe(tmp_path, 0.8)
    believe(confidence=0.9)
    assert findings_in(tmp_path, "weak-basis") == []
