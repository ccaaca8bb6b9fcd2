"""The reference cases, data sets and sample forms, which are kept beside the project and not in it."""

from pathlib import Path

import pytest

SHARED = Path(__file__).parents[2] / "shared"


def shared_file(relative):
    """The path of one such file. Without it the calling test is skipped."""
    path = SHARED / relative
    if not path.exists():
        pytest.skip(f"../shared/{relative} is absent", allow_module_level=True)
    return path
