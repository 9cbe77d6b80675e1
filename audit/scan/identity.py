"""Recognises memories from one scan to the next, so that an id survives moved lines and an edit makes a version."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from functools import partial
from itertools import count

from rapidfuzz import fuzz, process

from ..model import Memory, Turn, make_id
from ..store.decisions import Decisions
from ..store.ledger import KnownMemory

MIN_SIMILARITY = 65
MIN_LEAD = 8
MAX_PAIRS_COMPARED = 4_000_000

# From the surest sign to the least sure. None means that the sign does not apply.
_EXACT_SIGNS: tuple[Callable[[Memory], Hashable | None], ...] = (
    lambda memory: (memory.path, memory.key) if memory.key else None,
    lambda memory: (memory.scope, memory.key) if memory.key else None,
    lambda memory: (memory.path, memory.context, memory.text),
    lambda memory: (memory.path, memory.text),
    lambda memory: (memory.scope, memory.context, memory.text),
    lambda memory: (memory.scope, memory.text),
)


def assign_ids(
    read: list[Memory], displaced: list[Memory], known: dict[str, KnownMemory], edits: list[Turn], decisions: Decisions
) -> None:
    """Give each memory just read its id. `displaced` are the known memories of the files that changed or vanished."""
    unclaimed = {memory.id: memory for memory in displaced}

    def claim(memory: Memory, earlier: Memory) -> None:
        memory.id = unclaimed.pop(earlier.id).id

    # Of two lines with one text, it is the retracted one that has gone.
    retracted = {key for key, correction in decisions.corrections.items() if correction.text is None}
    unclaimed = dict(sorted(unclaimed.items(), key=lambda item: item[0] in retracted))
    for sign in _EXACT_SIGNS:
        waiting: dict[Hashable, list[Memory]] = defaultdict(list)
        for earlier in reversed(unclaimed.values()):
            waiting[sign(earlier)].append(earlier)
        for memory in read if unclaimed else ():
            if not memory.id and (key := sign(memory)) is not None and waiting[key]:
                claim(memory, waiting[key].pop())
    corrected = {(one.memory_id, one.text) for one in decisions.all_corrections}
    corrected |= {
        (entry.target_id, entry.details.get(side))
        for entry in decisions.undone.values()
        for side in ("before", "after")
    }
    for memory_id, text in sorted(corrected, key=str):
        twins = (m for m in read if not m.id and m.text == text and m.path == unclaimed[memory_id].path)
        if memory_id in unclaimed and (twin := next(twins, None)):
            claim(twin, unclaimed[memory_id])
    unclaimed = {key: memory for key, memory in unclaimed.items() if key not in retracted}
    for path in {earlier.path for earlier in unclaimed.values()}:
        for find_pairs in (partial(_edited, edits=edits), _similar):
            new = [memory for memory in read if memory.path == path and not memory.id and not memory.key]
            old = [earlier for earlier in unclaimed.values() if earlier.path == path and not earlier.key]
            for memory, earlier in find_pairs(new, old) if 0 < len(new) * len(old) <= MAX_PAIRS_COMPARED else ():
                if not memory.id and earlier.id in unclaimed:
                    claim(memory, earlier)
    _mint([memory for memory in read if not memory.id], known)


def _edited(new: list[Memory], old: list[Memory], edits: list[Turn]) -> list[tuple[Memory, Memory]]:
    """Pairs in which a witnessed edit took out just the one and put in just the other."""
    pairs: list[tuple[Memory, Memory]] = []
    for edit in edits:
        if edit.old_text and edit.target.rpartition("/")[2] == old[0].path.rpartition("/")[2]:
            before = [memory for memory in old if memory.text in edit.old_text or edit.old_text.strip() in memory.raw]
            after = [memory for memory in new if memory.text in edit.text or edit.text.strip() in memory.raw]
            pairs += [(after[0], before[0])] if len(before) == len(after) == 1 else []
    return pairs


def _similar(new: list[Memory], old: list[Memory]) -> list[tuple[Memory, Memory]]:
    """Pairs in which each is by far the other's closest."""
    scores = process.cdist([memory.text for memory in new], [memory.text for memory in old], scorer=fuzz.ratio)
    pairs: list[tuple[Memory, Memory]] = []
    for row, column in enumerate(scores.argmax(axis=1)):
        score = scores[row, column]
        rivals = (scores[row] > score - MIN_LEAD).sum() + (scores[:, column] > score - MIN_LEAD).sum() - 2
        if score >= MIN_SIMILARITY and not rivals:
            pairs.append((new[row], old[column]))
    return pairs


def _mint(new: list[Memory], known: dict[str, KnownMemory]) -> None:
    """From content, so that two machines agree on ids, and a line that comes back gets its own again."""
    taken: set[str] = set()
    attempts: dict[Hashable, Iterator[int]] = defaultdict(count)
    for memory in new:
        content = (memory.path, memory.key or (memory.context, memory.text))
        while not memory.id:
            candidate = make_id("m", content, next(attempts[content]))
            holder = known.get(candidate)
            if candidate not in taken and (holder is None or (holder.gone and holder.memory.text == memory.text)):
                memory.id = candidate
        taken.add(memory.id)
