import pytest

from evaluation.scorer import Run
from evaluation.sets import score_invented
from support import write


@pytest.fixture
def score(agent, tmp_path, tmp_path_factory):
    """Scores the agent's folder against these labels."""

    def score(faults=(), low=False, repair=False, **labels):
        write(tmp_path / "agent.labels.json", {"now": "2026-03-20", "faults": list(faults), **labels})
        run = Run(models=False, low=low, repair=repair)
        score_invented(tmp_path, tmp_path_factory.mktemp("scratch"), run)
        return run

    return score
