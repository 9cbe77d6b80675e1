"""Measures memaudit on labelled memory. See README.md."""

from pathlib import Path

DATA = Path(__file__).parent


class EvaluationError(Exception):
    """Nothing could be measured. The message says why."""
