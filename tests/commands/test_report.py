from support import run


def test_every_report_is_described_and_has_rows_on_the_sample(sample):
    reports = run("report", "-w", sample, "--format", "json").json
    assert {"summary", "coverage", "orphans"} <= {report["name"] for report in reports}
    for report in reports:
        assert report["description"].endswith(".")
        assert run("report", report["name"], "-w", sample, "--format", "json").json, report["name"]


def test_an_unknown_report_is_a_failure(sample):
    outcome = run("report", "nothing", "-w", sample)
    assert (outcome.code, outcome.err) == (2, "error: No report answers to 'nothing'.\n")
