import pytest
from django.db import transaction
from django.test import override_settings

from tests.guards.world import World


@pytest.fixture(scope="module")
def _world(django_db_setup, django_db_blocker):
    """Built once, in a transaction around the module's tests."""
    with_mail = override_settings(EMAIL_HOST="unused", DEFAULT_FROM_EMAIL="site@example.org")
    with django_db_blocker.unblock(), with_mail, transaction.atomic():
        yield World()
        transaction.set_rollback(True)


@pytest.fixture
def world(_world, db, no_contexts):
    return _world
