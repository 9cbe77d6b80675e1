"""Model files, from a folder of the user's or fetched once from Hugging Face."""

import os
from pathlib import Path

from ..errors import ModelError


def local_file(repository: str, name: str, folder: str) -> Path | None:
    if folder:
        location = Path(folder).expanduser() / repository / name
        return location if location.is_file() else None
    from huggingface_hub import try_to_load_from_cache

    cached = try_to_load_from_cache(repository, name)
    return Path(cached) if isinstance(cached, str) else None


def model_file(repository: str, name: str, folder: str) -> Path:
    """With a folder, the network is never used."""
    if location := local_file(repository, name, folder):
        return location
    if folder:
        raise ModelError(f"{Path(folder, repository, name)} is missing")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download, logging

    logging.set_verbosity_error()
    try:
        return Path(hf_hub_download(repository, name))
    except Exception as error:  # the client raises its own errors, its HTTP library's and the system's
        raise ModelError(f"{repository} could not be downloaded ({type(error).__name__})") from error
