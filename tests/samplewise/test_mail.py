import os
import subprocess
import sys

import pytest

from samplewise import mail
from samplewise.accounts.users import set_password
from tests.mail_server import mail_server


def test_the_two_variables_are_all_that_mail_needs():
    script = "from samplewise import mail; mail.send(to='ada@example.org', subject='Prüfung', body='Größe')"
    with mail_server() as (port, messages):
        variables = {
            "DJANGO_SETTINGS_MODULE": "samplewise.site.settings",
            "EMAIL_URL": f"smtp://127.0.0.1:{port}",
            "EMAIL_FROM": "Quality <quality@example.org>",
        }
        subprocess.run([sys.executable, "-c", script], env=os.environ | variables, check=True)

    [message] = messages
    assert (message["From"], message["Subject"]) == ("Quality <quality@example.org>", "Prüfung")
    assert message.get_content().strip() == "Größe"


def test_nothing_is_sent_until_mail_is_set_up():
    assert not mail.is_configured()
    with pytest.raises(mail.NotSent, match="EMAIL_URL"):
        mail.send(to="ada@example.org", subject="Hello", body="")


def test_users_text_stays_text_in_headers(inbox):
    name = 'Müller, "QA" <other@example.org>'
    mail.send(to="ada@example.org", subject="Lot 7\r\nBcc: eve@example.org =?utf-8?q?x?=", body=".", sender_name=name)

    [message] = inbox
    assert message["Subject"] == "Lot 7 Bcc: eve@example.org = ?utf-8?q?x?="
    assert message["Delivered-To"] == "ada@example.org"
    assert [(each.display_name, each.addr_spec) for each in message["From"].addresses] == [(name, "site@example.org")]


@pytest.mark.parametrize("to", ["", "a@example.org, b@example.org", "a@example.org\nBcc: b", "refused@example.org"])
def test_a_bad_address_is_refused_with_a_reason(inbox, to):
    with pytest.raises(mail.NotSent, match=r"not one e-mail address|No such user"):
        mail.send(to=to, subject="Hello", body="")
    assert inbox == []


def test_users_set_their_own_address(viewer, pages_as, api_as):
    pages, api = pages_as(viewer), api_as(viewer)

    assert b"valid email" in pages.post("/account/", {"email": "nonsense"}).content
    assert pages.post("/account/", {"name": "Vi", "email": "vi@example.org"}).status_code == 302
    assert api.get("/api/v1/account/").json() == {"username": "viewer", "name": "Vi", "email": "vi@example.org"}
    assert api.put("/api/v1/account/", {"name": "Vi", "email": ""}, format="json").json()["email"] == ""


def test_a_token_or_an_open_session_cannot_redirect_password_mail(viewer, pages_as, api_as):
    set_password(by=viewer, password="the right words")
    pages, api, new = pages_as(viewer), api_as(viewer), {"name": "Vi", "email": "new@example.org"}

    assert "is needed to change" in api.put("/api/v1/account/", new, format="json").json()["detail"]
    assert "Your password is not right." in pages.post("/account/", new | {"password": "a guess"}).text
    assert api.get("/api/v1/account/").json()["email"] == ""
    assert pages.post("/account/", new | {"password": "the right words"}).status_code == 302
    assert api.put("/api/v1/account/", new | {"name": "Viv"}, format="json").json()["email"] == "new@example.org"
