"""Runs the checks' sieves on the memories that a change has touched, and takes the rest over from the last scan."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..checks.contract import SIFTING, Case, Check
from ..model import Memory
from ..parallel import spread
from ..progress import Progress
from ..reuse.memo import Entry, Memo
from ..reuse.reads import Batch

MEMORIES_WORTH_SPREADING = 500


def sift(case: Case, checks: list[Check], kept_at: Path) -> None:
    """Fills `case.caught`."""
    sieves = {sieve.name: sieve for check in checks for sieve in check.sieves}
    own_facts = (facts for sieve in sieves.values() for facts in sieve.facts(case))
    memo = Memo(kept_at, (list(sieves), case.docket.circumstances()), [*case.docket.facts(), *own_facts])

    def look_at(memories: Sequence[Memory], progress: Progress) -> list[tuple[str, Entry]]:
        batch = Batch(memories, progress)
        caught = {name: sieve.caught_in(batch, case) for name, sieve in sieves.items()}
        case.docket.let_go()
        return [
            (key, Entry.of({name: found[key] for name, found in caught.items() if key in found}, reads))
            for key, reads in batch.reads.items()
        ]

    touched = [memory for memory in case.memories if memory.id not in memo.entries]
    is_much = len(touched) > MEMORIES_WORTH_SPREADING and not case.models.enabled
    memo.entries.update(spread(look_at, touched, SIFTING, case.progress, is_worth_it=is_much))
    if not case.models.failures:
        memo.save()
    case.caught = {name: {} for name in sieves}
    for key, results in memo.results(dict[str, Any]).items():
        for name, found in results.items():
            case.caught[name][key] = found
