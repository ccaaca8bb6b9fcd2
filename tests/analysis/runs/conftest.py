from tests.analysis.datasets.conftest import api, bench, bring, survey, waves  # noqa: F401
