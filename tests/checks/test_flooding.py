from datetime import datetime

from memaudit.audit import Workspace

NOW = datetime.fromisoformat("2026-06-01")


def test_one_file_cannot_fill_the_queue_and_the_rest_comes_up_in_turn(agent):
    agent.file("MEMORY.md", "".join(f"- Shelf {day} is booked until {day} March 2026\n" for day in range(1, 14)))
    agent.file("USER.md", "- Away until 2 March 2026\n")
    workspace = Workspace(agent.folder)
    result = workspace.check(now=NOW)
    queue = [finding for finding in result.failing() if finding.memories[0].path.endswith("MEMORY.md")]
    assert (len(queue), len(result.failing()), len(result.failing("low"))) == (10, 11, 14)
    assert queue[0].advice.endswith("Its file has 13 of this kind, queued 10 at a time.")
    workspace.dismiss([finding.id for finding in queue])
    assert len(workspace.last_check().failing()) == 4


def test_secrets_are_never_folded(agent):
    agent.file("MEMORY.md", "".join(f"- Shelf {at} password: Xk7{at}q!vR2m{at}\n" for at in range(12)))
    assert len(agent.queue()) == 12
