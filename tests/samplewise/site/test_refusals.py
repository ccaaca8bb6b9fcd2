from django.core.management import call_command
from django.test import Client


def test_a_form_from_another_site_is_refused(editor):
    client = Client(enforce_csrf_checks=True)
    client.force_login(editor, backend="django.contrib.auth.backends.ModelBackend")

    assert client.post("/account/tokens/", {"name": "Theirs"}).status_code == 403
    assert not editor.tokens.exists()


def test_the_schema_is_valid_and_describes_every_call(db, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yml")

    assert "/api/v1/jobs/{job_id}/" in (tmp_path / "schema.yml").read_text()


def test_an_id_too_large_for_a_database_is_not_found(editor, pages_as):
    for path in (f"/jobs/{2**63}/progress/", f"/collect/secret/forms/{2**63}/form.xml"):
        assert pages_as(editor).get(path).status_code == 404
    assert pages_as(editor).get(f"/lots/?part={2**63}&supplier={-(10**30)}").status_code == 200
