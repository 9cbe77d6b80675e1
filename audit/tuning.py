"""Settings of the interpreter, which are a program's to change and not a library's."""

import gc


def collect_garbage_rarely() -> None:
    """A scan makes millions of objects that all stay alive, and the collector would walk them again and again."""
    gc.set_threshold(500_000)
