import inspect
from dataclasses import is_dataclass
from typing import get_args, get_type_hints

from memaudit import audit

NOT_PUBLIC = ("read", "record", "guard_entries", "check_words_first")


def our_classes(hint):
    if isinstance(hint, type) and hint.__module__.startswith("memaudit."):
        yield hint
    for part in get_args(hint):
        yield from our_classes(part)


def test_what_a_public_method_returns_is_exported():
    exported = {name: getattr(audit, name) for name in audit.__all__}
    methods = inspect.getmembers(audit.Workspace, inspect.isfunction)
    returned = {
        found
        for name, method in methods
        if not name.startswith("_") and name not in NOT_PUBLIC
        for found in our_classes(get_type_hints(method, localns=exported)["return"])
    }
    assert {audit.CheckResult, audit.News, audit.Delivery} <= returned
    held = {
        found
        for kind in filter(is_dataclass, returned)
        for hint in get_type_hints(kind).values()
        for found in our_classes(hint)
    }
    assert {kind for kind in returned | held if exported.get(kind.__name__) is not kind} == set()
    assert issubclass(audit.BusyError, audit.MemauditError)
