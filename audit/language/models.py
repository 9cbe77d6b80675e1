"""The local models, loaded when first needed, with their results cached by text and model."""

import hashlib
import sqlite3
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np

from ..errors import ModelError
from ..progress import Progress
from .encoder import Encoder, Input, Vector
from .hub import model_file

InputT = TypeVar("InputT", bound=Input)

EMBEDDING_MODEL = "Xenova/all-MiniLM-L6-v2"
MODEL_FILES = {EMBEDDING_MODEL: ("onnx/model_quantized.onnx", "tokenizer.json")}


class Models:
    """A model that cannot be had gives None, and its reason is kept in `failures`."""

    def __init__(self, cache: Path, folder: str, progress: Progress, *, enabled: bool) -> None:
        self.enabled = enabled
        self.failures: dict[str, str] = {}
        self._folder = folder
        self._progress = progress
        self._encoders: dict[str, Encoder] = {}
        self._cache = _open_cache(cache)

    @property
    def in_use(self) -> bool:
        return self.enabled and not self.failures

    def close(self) -> None:
        self._cache.close()

    def embed(self, texts: Sequence[str]) -> dict[str, Vector] | None:
        """Unit vectors, so that a dot product is a cosine."""
        return self._results(EMBEDDING_MODEL, texts, _mean_direction, "Comparing meanings")

    def _results(
        self, model: str, inputs: Sequence[InputT], finish: Callable[[Vector], Vector], stage: str
    ) -> dict[InputT, Vector] | None:
        if not self.enabled or model in self.failures:
            return None
        keys = {given: hashlib.blake2b(repr((model, given)).encode(), digest_size=16).digest() for given in inputs}
        lookup = "SELECT value FROM results WHERE key = ?"
        stored = {
            given: row[0] for given, key in keys.items() if (row := self._cache.execute(lookup, [key]).fetchone())
        }
        if missing := [given for given in keys if given not in stored]:
            try:
                encoder = self._encoder(model)
            except ModelError as error:
                self.failures[model] = str(error)
                return None
            try:
                for done, (given, output) in enumerate(zip(missing, encoder.run(missing), strict=True), 1):
                    stored[given] = finish(output).astype(np.float16).tobytes()
                    self._cache.execute("INSERT OR REPLACE INTO results VALUES (?, ?)", [keys[given], stored[given]])
                    self._progress(stage, done, len(missing))
            finally:
                self._cache.commit()
        return {given: np.frombuffer(value, np.float16).astype(np.float32) for given, value in stored.items()}

    def _encoder(self, model: str) -> Encoder:
        if model not in self._encoders:
            self._progress(f"Loading {model}", 0, 0)
            self._encoders[model] = Encoder(*(model_file(model, name, self._folder) for name in MODEL_FILES[model]))
        return self._encoders[model]


def _mean_direction(token_vectors: Vector) -> Vector:
    mean = token_vectors.mean(axis=0)
    return mean / np.linalg.norm(mean)


def _open_cache(location: Path) -> sqlite3.Connection:
    schema = "CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, value BLOB NOT NULL)"
    connection = sqlite3.connect(location)
    try:
        connection.execute(schema)
    except sqlite3.DatabaseError:
        connection.close()
        location.unlink()
        connection = sqlite3.connect(location)
        connection.execute(schema)
    return connection
