import pytest
from django.test import Client

from tests.surveys.openrosa.phone import Phone


@pytest.fixture
def phone_in(api):
    def add(wave, **more):
        made = api.post(f"/api/v1/waves/{wave}/devices/", {"name": "Tablet", **more}, format="json").json()
        return Phone(Client(enforce_csrf_checks=True), made)

    return add


@pytest.fixture
def phone(phone_in, wave):
    return phone_in(wave)


@pytest.fixture
def responses(api, wave):
    return lambda: api.get(f"/api/v1/waves/{wave}/responses/").json()["results"]


@pytest.fixture
def waiting(api, wave):
    return lambda: api.get(f"/api/v1/waves/{wave}/submissions/?status=waiting").json()["results"]
