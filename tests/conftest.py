"""Fixtures for every test: a team with each role, clients for pages and the API, a running site and a browser."""

import pytest
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.test import Client
from rest_framework.test import APIClient

from samplewise.accounts.models import Team
from samplewise.accounts.roles import Role
from samplewise.accounts.teams import add_member
from samplewise.accounts.tokens import create_token
from samplewise.jobs.running import run_queued_jobs
from tests.live import Site
from tests.looks import chromium
from tests.mail_server import mail_server
from tests.traces import places  # noqa: F401

SLOW_FOLDERS = ("tests", "paths", "backups", "failures", "guards")
SLOW_FILES = ("test_demo.py", "test_serve.py", "test_recorded_interviews.py")
# These repeat, for many forms, methods or pages, queries that other tests already put to PostgreSQL.
SWEEPS = ("test_recorded_interviews.py", "test_every_route_to_a_method.py", "test_demo")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """`-m database` picks the tests that are worth running again on PostgreSQL."""
    # Long files go first, so that neither core is left with one at the end.
    items.sort(key=lambda item: not (item.path.parent.name in SLOW_FOLDERS or item.path.name in SLOW_FILES))
    for item in items:
        uses = set(item.fixturenames)
        stores = uses & {"db", "transactional_db", "site"} or item.get_closest_marker("django_db")
        if stores and "browser" not in uses and not item.path.name.startswith(SWEEPS):
            item.add_marker("database")


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    """The tables come straight from the models, as those of a new site do, so the migrations count as applied."""
    with django_db_blocker.unblock():
        recorder = MigrationRecorder(connection)
        for migration in MigrationLoader(None).graph.nodes:
            recorder.record_applied(*migration)


def _member(name, role, team="Acme"):
    @pytest.fixture(name=name)
    def member(db):
        return add_member(username=name, team_name=team, role=role).user

    return member


_admin, _editor, _collector, _viewer = (
    _member(role.value, role) for role in (Role.ADMIN, Role.EDITOR, Role.COLLECTOR, Role.VIEWER)
)
_stranger = _member("stranger", Role.ADMIN, team="Others")


@pytest.fixture
def team(admin):
    """The team of `admin`, `editor`, `collector` and `viewer`. `stranger` is admin of another."""
    return admin.memberships.get().team


@pytest.fixture
def pages_as():
    def sign_in(user):
        client = Client()
        client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
        return client

    return sign_in


@pytest.fixture
def no_contexts(monkeypatch):
    """For tests that open many pages: the test client would keep a copy of each component's context."""
    monkeypatch.setattr("django.test.client.store_rendered_templates", lambda *given, **named: None)


@pytest.fixture
def api_as():
    def authorise(user):
        client = APIClient()
        client.credentials(HTTP_AUTHORIZATION=f"Bearer {create_token(by=user, name='Tests')[1]}")
        return client

    return authorise


@pytest.fixture
def run_jobs(db):
    """Call it to carry out the queued jobs in this process. `site` has real workers."""

    def run():
        for team in Team.objects.all():
            run_queued_jobs(team_id=team.pk)

    return run


@pytest.fixture
def committing_db(transactional_db):
    """For tests whose threads must see each other's writes."""
    yield
    # Emptying the tables afterwards needs the audit trail's guard lifted. Django then has it put back.
    drop = "audit_no_delete" if connection.vendor == "sqlite" else "audit_no_change ON audit_entry"
    with connection.cursor() as cursor:
        cursor.execute(f"DROP TRIGGER {drop}")


@pytest.fixture
def inbox(settings):
    """Sets mail up with a real SMTP server. It is the list of messages that the server has taken."""
    with mail_server() as (port, messages):
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", port
        settings.DEFAULT_FROM_EMAIL = "Samplewise <site@example.org>"
        yield messages


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """One running site for all tests. Each keeps to its own team, from `site.member()`."""
    with Site(tmp_path_factory.mktemp("site")) as site:
        yield site.start()
    assert "Traceback" not in site.output, site.output


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    executable = chromium()
    expect.set_options(timeout=60_000)
    # Playwright keeps an event loop running in this thread, which Django would take for async code.
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture
def page(browser):
    """A desktop-sized tab. A script error or a breach of the content policy fails the test."""
    faults = []
    context = browser.new_context(viewport={"width": 1440, "height": 900})
    context.set_default_timeout(60_000)
    context.on("weberror", lambda error: faults.append(str(error.error)))
    context.on("console", lambda message: message.type == "error" and faults.append(message.text))
    yield context.new_page()
    context.close()
    assert [fault for fault in faults if not fault.startswith("Failed to load resource")] == []
