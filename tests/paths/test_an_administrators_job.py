"""An administrator invites the team, backs up, and moves to PostgreSQL, as their guide says."""

import re
from unittest.mock import patch
from uuid import uuid4

import httpx
import psycopg
from playwright.sync_api import expect

from tests.live import Site, finished, link_in, new_database
from tests.looks import assert_sound
from tests.mail_server import mail_server
from tests.postgres import postgres_server
from tests.surveys.samples import small_xlsform

ADMINS, INGRIDS = "three plain words", "four other words"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def sign_in(page, site, name, password):
    page.context.clear_cookies()
    page.goto(site.url)
    page.get_by_label("User name").fill(name)
    page.get_by_label("Password").fill(password)
    press(page, "Sign in")


def set_up_the_team(page, site):
    page.goto(link_in(site.output))
    page.get_by_role("link", name="Set a password").click()
    page.get_by_label("New password").fill(ADMINS)
    press(page, "Set the password")
    page.get_by_role("link", name="Members", exact=True).click()
    page.get_by_role("link", name="Rename the team").click()
    page.get_by_label("Team name").fill("Fjord Research")
    press(page, "Rename")


def invite(page, people, role):
    page.get_by_role("link", name="Members", exact=True).click()
    page.get_by_label("Names or e-mail addresses").fill(people)
    page.get_by_role("radio", name=re.compile(f"^{role}")).check()
    press(page, "Invite")


def join(page, password):
    page.get_by_label("Password").fill(password)
    press(page, "Join the team")
    expect(page.get_by_role("heading", name="Fjord Research")).to_be_visible()
    expect(page.get_by_role("link", name="Members", exact=True)).to_have_count(0)


def api_by_a_new_token(page, site):
    page.get_by_role("button", name="Account").click()
    page.get_by_role("link", name="API tokens").click()
    page.get_by_label("What will use it").fill("Nightly import")
    press(page, "Make a token")
    headers = {"Authorization": f"Bearer {page.get_by_label('New token').input_value()}"}
    return httpx.Client(base_url=f"{site.url}/api/v1/", headers=headers, timeout=60, trust_env=False)


def responses_in(postgres):
    with psycopg.connect(postgres) as connection:
        return [pk for (pk,) in connection.execute("SELECT id FROM interviews_response")]


def restored_into(site, database):
    with patch.dict(site.environment, DATABASE_URL=database):
        return site.run("restore", "site.zip").stdout


def assert_the_api_reference_loads_from_this_site_alone(page, site):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{site.url}/api/v1/docs/")
    page.get_by_placeholder("Filter by tag").fill("jobs")
    page.get_by_role("heading", name="jobs").click()
    expect(page.get_by_text("/api/v1/jobs/{job_id}/").first).to_be_visible()
    assert [url for url in asked if not url.startswith((site.url, "data:"))] == []


def collect(api):
    """A stored file, and two responses."""
    finished(api, api.post("datasets/", files={"file": ("waits.csv", b"depot,minutes\nBergen,4\nMolde,7\n")}))
    survey = api.post("surveys/", data={"name": "Ferries"}, files={"xlsform": ("form.xlsx", small_xlsform())}).json()
    wave = api.post(f"surveys/{survey['id']}/waves/", json={"name": "May"}).json()["id"]
    responses = f"waves/{wave}/responses/"
    return [api.post(responses, json={"key": str(uuid4()), "answers": {"trust": "yes"}}).json()["id"] for _ in "ab"]


def test_an_administrator_invites_the_team_backs_up_and_moves_to_postgresql(page, tmp_path):
    site = Site(tmp_path, DATABASE_URL="", REDIS_URL="")
    with postgres_server() as postgres, mail_server() as (smtp, inbox), site:
        set_up_the_team(page, site.start())
        invite(page, "Ingrid Berg\nOla Nordmann", "Editor")
        ingrids, olas = (page.get_by_label(f"Invitation link {at}").input_value() for at in (1, 2))
        assert_sound(page)
        page.get_by_role("button", name="Account").click()
        press(page, "Sign out")
        expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
        page.goto(ingrids)
        assert_sound(page)
        expect(page.get_by_label("Your name")).to_have_value("Ingrid Berg")
        page.get_by_label("User name").fill("ingrid")
        join(page, INGRIDS)
        api = api_by_a_new_token(page, site)
        erased, kept = collect(api)

        site.run("backup", "site.zip")
        assert "already serving" in site.run("move", postgres, check=False).stderr
        site.stop()
        assert "still hold" in restored_into(site, new_database(postgres))  # The SQLite file is there to ask.
        site.run("move", postgres)
        site.environment |= {"EMAIL_URL": f"smtp://127.0.0.1:{smtp}", "EMAIL_FROM": "site@example.org"}
        site.start()

        page.get_by_role("link", name="Data sets").click()  # Ingrid is still signed in.
        page.get_by_role("link", name="waits").click()
        expect(page.get_by_role("cell", name="Molde", exact=True)).to_be_visible()
        assert finished(api, api.post(f"responses/{erased}/erase/"))["status"] == "done"
        assert (responses_in(postgres), list(tmp_path.glob("data/*.sqlite3"))) == ([kept], [])
        assert httpx.get(olas, trust_env=False).is_success
        sign_in(page, site, "ingrid", INGRIDS)
        expect(page.get_by_role("heading", name="Fjord Research")).to_be_visible()

        sign_in(page, site, "admin", ADMINS)
        invite(page, "Kari Dahl <kari@example.org>", "Collector")
        expect(page.get_by_text("Mailed", exact=True)).to_be_visible()
        page.get_by_role("link", name="Status").click()
        expect(page.get_by_text("Everything is running.")).to_be_visible()
        page.context.clear_cookies()
        page.goto(re.search(r"http\S+", inbox[0].get_content())[0])
        page.get_by_label("User name").fill("kari@example.org")
        join(page, "five more plain words")
        assert_the_api_reference_loads_from_this_site_alone(page, site)

        site.stop()
        assert "Repeated 1 erasure" in site.run("restore", "site.zip", "--overwrite").stdout
        assert responses_in(postgres) == [kept]
        assert "as they were then" in restored_into(site, after_a_loss := new_database(postgres))
        assert responses_in(after_a_loss) == [kept]
