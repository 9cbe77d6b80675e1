"""The demo workspace. Everybody and everything in it is invented."""

import shutil
from pathlib import Path

NAME = "seed-library"


def copy_sample(folder: Path) -> Path:
    """Copy the sample into a folder, writable even if the installed one is not, and return the copy."""
    return shutil.copytree(Path(__file__).parent / NAME, folder / NAME, copy_function=shutil.copyfile)
