import io
import json
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass

from memaudit.tui.cli import main


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Terminal(io.StringIO):
    def isatty(self):
        return True


def run(*arguments, watched=False):
    """With `watched`, stderr is a terminal."""
    out, err = io.StringIO(), Terminal() if watched else io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        code = main([str(argument) for argument in arguments])
    return Outcome(code, out.getvalue(), err.getvalue())
