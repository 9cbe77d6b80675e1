"""Conflicts that structure and values prove, with no conversation behind them."""

from ..clash import Clash
from ..docket import Docket
from . import one_key, open_but_done, opposite_orders, removed_name

_PROOFS = (open_but_done.find, one_key.find, opposite_orders.find, removed_name.find)


def proved_clashes(docket: Docket) -> list[Clash]:
    return [clash for find in _PROOFS for clash in find(docket)]
