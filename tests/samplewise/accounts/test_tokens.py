from django.contrib.sessions.models import Session

from samplewise.accounts.models import ApiToken
from samplewise.audit.models import Entry


def call_with(client, secret):
    return client.get("/api/v1/teams/", headers={"Authorization": f"Bearer {secret}"}).status_code


def test_a_token_works_until_it_is_revoked(editor, pages_as, client):
    pages = pages_as(editor)
    secret = pages.post("/account/tokens/", {"name": "Nightly"}, follow=True).context["secret"]
    assert call_with(client, secret) == 200

    pages.post(f"/account/tokens/{ApiToken.objects.get().pk}/revoke/")
    assert call_with(client, secret) == 401


def test_a_token_is_stored_nowhere_and_its_hash_is_no_token(editor, pages_as, client):
    secret = pages_as(editor).post("/account/tokens/", {"name": "Nightly"}, follow=True).context["secret"]
    sessions = [session.get_decoded() for session in Session.objects.all()]

    assert secret not in str([*ApiToken.objects.values(), *Entry.objects.values(), *sessions])
    assert call_with(client, ApiToken.objects.get().digest) == 401


def test_nobody_revokes_anothers_token(admin, editor, api_as):
    token = api_as(editor).post("/api/v1/tokens/", {"name": "Mine"}, format="json").json()

    assert api_as(admin).delete(f"/api/v1/tokens/{token['id']}/").status_code == 404


def test_a_browser_session_does_not_open_the_api(editor, pages_as):
    assert pages_as(editor).get("/api/v1/teams/").status_code == 401
