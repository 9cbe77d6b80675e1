import runpy
from pathlib import Path

import pytest

BENCHMARK = Path(__file__).parents[2] / "benchmarks/forgetting.py"


@pytest.mark.models
def test_after_30_days_95_percent_of_the_critical_facts_are_kept_in_55_percent_of_the_text():
    [tally] = runpy.run_path(str(BENCHMARK))["measure"]("held_out", [("mixed", 0.55)], models=True).values()
    assert tally["critical"] >= 0.95 * tally["all critical"] > 0
    assert tally["text"] <= 0.55 * tally["all text"]
