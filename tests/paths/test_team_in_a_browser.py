"""An admin sets a password and invites a colleague, who joins."""

from playwright.sync_api import expect

from tests.looks import assert_sound


def test_an_admin_invites_a_colleague(site, page):
    admin = site.member()
    page.goto(admin.link)
    assert_sound(page)
    page.get_by_role("link", name="Set a password").click()
    page.get_by_label("New password").fill("three plain words")
    page.get_by_role("button", name="Set the password").click()

    page.get_by_role("link", name="Members").click()
    page.get_by_label("Collector").check()
    page.get_by_role("button", name="Make an invitation link").click()
    link = page.get_by_label("Invitation link").input_value()
    assert_sound(page)
    page.get_by_role("button", name="Account").click()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()

    page.goto(link)
    assert_sound(page)
    page.get_by_label("Your name").fill("Ingrid Berg")
    page.get_by_label("User name").fill("ingrid")
    page.get_by_label("Password").fill("four other words")
    page.get_by_role("button", name="Join the team").click()
    expect(page.get_by_role("heading", name=admin.team)).to_be_visible()
    expect(page.get_by_role("link", name="Members")).to_have_count(0)


def test_the_api_reference_loads_from_this_site_alone(site, page):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{site.url}/api/v1/docs/")
    page.get_by_placeholder("Filter by tag").fill("jobs")

    expect(page.get_by_text("/api/v1/jobs/{job_id}/").first).to_be_visible()
    assert [url for url in asked if not url.startswith((site.url, "data:"))] == []
