from django.core.management import call_command
from django.test import Client

from tests.routes import path_of, routes

PUBLIC = {"healthz", "sign-in/", "sign-in/link/", "join/<slug:secret>/", "api/v1/schema/", "api/v1/docs/"}
PUBLIC |= {"s/<slug:secret>/", "answer/<int:response_id>/<slug:secret>/", "shown/<int:file_id>/<slug:secret>/"}
PUBLIC |= {"sign-in/forgot/", "sign-in/reset/<slug:secret>/"}
PUBLIC |= {"p/<int:case_id>/<slug:secret>/", "o/<int:link_id>/<slug:secret>/", "lots/offline.js"}
PUBLIC |= {f"shared/<slug:secret>/{rest}" for rest in ("", "pins/<int:pin_id>/", "report.<slug:format>")}


def test_every_route_but_the_public_ones_turns_a_visitor_away(db, client):
    def closed(route):
        replies = [client.get(path_of(route)), client.post(path_of(route))]
        return all(
            reply.status_code in (401, 403) or "/sign-in/?next=" in reply.get("Location", "") for reply in replies
        )

    assert {route for route in routes() if not closed(route)} == PUBLIC


def test_an_oversized_request_is_refused_unread(editor, pages_as):
    reply = pages_as(editor).post("/account/tokens/", CONTENT_LENGTH=str(2**30))

    assert reply.status_code == 413
    assert b"512 MB" in reply.content


def test_a_form_from_another_site_is_refused(editor):
    client = Client(enforce_csrf_checks=True)
    client.force_login(editor, backend="django.contrib.auth.backends.ModelBackend")

    assert client.post("/account/tokens/", {"name": "Theirs"}).status_code == 403
    assert not editor.tokens.exists()


def test_the_schema_is_valid_and_describes_every_call(db, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yml")

    assert "/api/v1/jobs/{job_id}/" in (tmp_path / "schema.yml").read_text()
