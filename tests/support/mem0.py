"""The real Mem0 and Chroma, with no telemetry, no network and stand-ins for the models."""

import hashlib
import json
import os
import tempfile
from functools import cache

DIMENSIONS = 4


@cache
def _quietly():
    """Both read the environment when they are imported."""
    folder = tempfile.TemporaryDirectory(prefix="mem0-")
    os.environ.update(MEM0_TELEMETRY="False", ANONYMIZED_TELEMETRY="False", MEM0_DIR=folder.name)
    return folder


def vector(text):
    return [byte / 255 + 0.01 for byte in hashlib.sha256(text.encode()).digest()[:DIMENSIONS]]


class _Embedder:
    def embed(self, text, action=None):
        return vector(text)

    def embed_batch(self, texts, action=None):
        return [vector(text) for text in texts]


class _Extractor:
    facts = ()

    def generate_response(self, **_):
        return json.dumps({"memory": [{"text": fact, "attributed_to": "user"} for fact in self.facts]})


class Mem0:
    def __init__(self, folder, provider="qdrant", **settings):
        _quietly()
        from mem0 import Memory

        folder.mkdir(parents=True, exist_ok=True)
        settings |= {} if provider == "chroma" else {"embedding_model_dims": DIMENSIONS}
        settings = {"path": str(folder / provider)} | settings if provider in ("qdrant", "chroma") else settings
        # Both are replaced below, before anything is asked of them.
        unused = {"provider": "openai", "config": {"api_key": "dummy"}}
        self.memory = Memory.from_config(
            {
                "history_db_path": str(folder / "history.db"),
                "vector_store": {"provider": provider, "config": settings},
                "llm": unused,
                "embedder": unused,
            }
        )
        self.memory.llm, self.memory.embedding_model = _Extractor(), _Embedder()

    def tell(self, user, said, *facts, **options):
        """The user says a thing, and the model makes these facts of it. Returns their ids."""
        self.memory.llm.facts = facts
        messages = [{"role": "user", "content": said}, {"role": "assistant", "content": "Noted."}]
        return [added["id"] for added in self.memory.add(messages, user_id=user, **options)["results"]]


def chroma_client(folder):
    _quietly()
    import chromadb

    return chromadb.PersistentClient(str(folder), chromadb.Settings(anonymized_telemetry=False))
