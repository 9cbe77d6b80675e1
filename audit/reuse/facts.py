"""The state of everything that can be read. A fact is one number: a key, and a digest of what stands under it."""

import hashlib
from collections.abc import Iterable, Mapping

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from .reads import key_of

Facts = NDArray[np.uint64]

_encode = msgspec.msgpack.Encoder(order="deterministic").encode


def digest(*parts: object) -> int:
    """Digests may be added up, and the sum is a digest of them all."""
    return int.from_bytes(hashlib.blake2s(_encode(parts), digest_size=4).digest())


def facts(aspect: str, keys: ArrayLike, digests: ArrayLike) -> Facts:
    """One key may have several aspects, and a change of any is a change of it."""
    values = np.asarray(digests).astype(np.uint64) + key_of(aspect)
    return (np.asarray(keys).astype(np.uint64) << 32 | values & 0xFFFFFFFF).view(np.uint64)


def named_facts(aspect: str, digests: Mapping[str, int]) -> Facts:
    return facts(aspect, list(map(key_of, digests)), list(digests.values()))


def summed_facts(aspect: str, digests: Iterable[tuple[str, int]]) -> Facts:
    """For groups: each member's digest comes with the group's name."""
    sums: dict[str, int] = {}
    for name, member in digests:
        sums[name] = sums.get(name, 0) + member
    return named_facts(aspect, sums)


def changed_keys(before: Facts, after: Facts) -> set[int]:
    """Each holds a fact once."""
    return set((np.setxor1d(before, after, assume_unique=True) >> 32).tolist())
