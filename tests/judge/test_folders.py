import json

from support import run, write


def test_packets_go_out_and_answers_come_in_as_findings_with_a_fix(kiln, judge, tmp_path):
    kiln.check()
    folder = tmp_path / "packets"
    assert run("judge", kiln.folder, "--packets", folder).code == 0
    (packet,) = folder.iterdir()
    text = packet.read_text("utf-8")
    assert "Today is Friday, 2026-03-20" in text
    found = judge.finding("the kiln channel", evidence=["use the forum"], fix="Reports go to the forum.")
    assert found["at"][0]["id"] in text and found["evidence"][0]["id"] in text
    write(packet.with_suffix(".json"), json.dumps({"findings": [found]}))

    outcome = run("judge", kiln.folder, "--answers", folder, "--with", "my-model")

    assert outcome.code == 1
    assert "1 finding and 0 verdicts kept, 0 dropped" in outcome.out and "(100%)" in outcome.out
    assert "raised by a model: my-model" in outcome.out and "“Reports go to the forum.”" in outcome.out
    (finding,) = judge.raised()
    assert (finding.rule, finding.severity, finding.basis) == ("superseded", "high", "model:my-model")
    assert finding.claim_in(finding.memories[0]) == "the kiln channel"
    assert [quote.id for quote in finding.quotes] == [found["evidence"][0]["id"]]
    fix = finding.id, finding.memories[0].id, "correct", "Reports go to the forum.", "model:my-model"
    assert kiln.workspace().sql("FROM fixes").rows == [fix]
    assert (kiln.folder / "MEMORY.md").read_text("utf-8") == "- Reports go to the kiln channel.\n"

    run("judge", kiln.folder, "--answers", folder, "--with", "my-model")
    assert [one.id for one in judge.raised()] == [finding.id]
    assert "Nothing to ask" in run("judge", kiln.folder, "--packets", folder).out
    assert [file.suffix for file in folder.iterdir()] == [".json"]


def test_a_missing_or_foreign_answer_is_named_and_its_packet_stays_open(kiln, judge, tmp_path):
    kiln.check()
    run("judge", kiln.folder, "--packets", tmp_path / "packets")
    write(tmp_path / "packets/p-0123456789.json", '{"findings": []}')
    outcome = run("judge", kiln.folder, "--answers", tmp_path / "packets")
    (packet,) = judge.packets()
    assert outcome.code == 2
    assert f"{packet.name}.json cannot be read" in outcome.err and "p-0123456789: no such packet" in outcome.err


def test_packets_are_not_written_where_they_would_be_read_as_memory(kiln):
    outcome = run("judge", kiln.folder, "--packets", kiln.folder / "memory")
    assert (outcome.code, (kiln.folder / "memory").exists()) == (2, False)
    assert "inside the workspace" in outcome.err
