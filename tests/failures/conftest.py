import pytest

from tests.qc.conftest import plant  # noqa: F401
from tests.surveys.conftest import api, survey, wave  # noqa: F401


@pytest.fixture
def files(settings, tmp_path):
    """An empty file store."""
    settings.MEDIA_ROOT = tmp_path
    return tmp_path
