import os
import subprocess
import sys
from pathlib import Path

import pytest
from axes.models import AccessAttempt
from django.core.exceptions import ImproperlyConfigured
from django.test import Client

from samplewise.site.address import checked


@pytest.mark.parametrize("typed", ["https://polls.example.org", " HTTPS://Polls.Example.org:443/ "])
def test_the_address_is_kept_as_a_browser_sends_it(typed):
    assert checked(typed) == "https://polls.example.org"


@pytest.mark.parametrize("typed", ["polls.example.org", "https://example.org/polls", "ftp://example.org"])
def test_an_address_that_cannot_work_is_refused(typed):
    with pytest.raises(ImproperlyConfigured, match="SAMPLEWISE_URL"):
        checked(typed)


def test_behind_a_proxy_links_cookies_forms_and_visitors_follow_the_public_address(admin, settings):
    settings.PUBLIC_URL, settings.ALLOWED_HOSTS = "https://polls.example.org", ["polls.example.org"]
    proxy = Client(enforce_csrf_checks=True, HTTP_HOST="web:8000", HTTP_X_FORWARDED_FOR="10.9.9.9, 203.0.113.7")
    proxy.force_login(admin, backend="django.contrib.auth.backends.ModelBackend")
    token = proxy.get("/members/").cookies["samplewise_csrf"].value

    def post(path, origin=settings.PUBLIC_URL, **fields):
        return proxy.post(path, {"csrfmiddlewaretoken": token, **fields}, HTTP_ORIGIN=origin)

    assert post("/members/", "http://polls.example.org", role="viewer").status_code == 403
    assert post("/members/", role="viewer").cookies["samplewise_once"]["secure"] is True
    assert "https://polls.example.org/join/" in proxy.get("/members/").text
    post("/sign-in/", username="admin", password="wrong")
    assert AccessAttempt.objects.get().ip_address == "203.0.113.7"


def test_the_deployment_check_is_clean():
    command = [sys.executable, Path(__file__).parents[3] / "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    public = os.environ | {"SAMPLEWISE_URL": "https://polls.example.org", "DATABASE_URL": ""}

    assert "no issues" in subprocess.run(command, env=public, capture_output=True, text=True, check=True).stdout
