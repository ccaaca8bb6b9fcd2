from uuid import uuid4

from playwright.sync_api import expect

from tests.looks import assert_sound
from tests.surveys.samples import poll, small_xlsform


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_file_of_results_becomes_a_trend(site, page):
    page.goto(site.member().link)
    page.get_by_role("link", name="Start a survey").click()
    page.get_by_label("Name").fill("City poll")
    press(page, "Create the survey")
    page.get_by_role("link", name="Import results").click()
    file = {"name": "poll.csv", "mimeType": "", "buffer": poll().to_csv(index=False).encode()}
    page.get_by_label("File", exact=True).set_input_files(file)
    press(page, "Upload")
    expect(page.get_by_label("Weight", exact=True)).to_have_value("weight")
    page.get_by_label("The same respondents return").check()
    assert_sound(page)
    page.get_by_role("button", name="Import 720 rows").click()
    page.get_by_role("link", name="See the trends").click()
    page.get_by_role("link", name="trust").click()

    expect(page.locator(".finding")).to_contain_text("in 2022")
    page.get_by_label("Split by").select_option("age")
    expect(page.get_by_role("columnheader", name="30 to 39").first).to_be_visible()
    assert "by=age" in page.url


def test_a_providers_member_is_sent_back_to_another_origin_despite_the_content_policy(site, page):
    api = site.member().api()
    form = small_xlsform([["select_one yes_no", "trust", "Do you trust the council?", "yes"], ["text", "why", "Why?"]])
    survey = api.post("surveys/", data={"name": "Poll"}, files={"xlsform": ("form.xlsx", form)}).json()["id"]
    wave = api.post(f"surveys/{survey}/waves/", json={"name": "Wave 1"}).json()["id"]
    elsewhere = f"http://localhost:{site.port}/healthz"
    back = {f"on_{end}": f"{elsewhere}?{end}={{id}}" for end in ("complete", "screen_out", "quota_full")}
    path = api.post(f"waves/{wave}/provider-links/", json={"name": "Panel", "id_parameter": "pid", **back}).json()[
        "path"
    ]
    api.post(f"waves/{wave}/quotas/", json={"name": "Doubters", "limit": 0, "where": ["trust:no"]})
    api.post(f"waves/{wave}/quotas/", json={"name": "Trusting", "limit": 1, "where": ["trust:yes"]})

    for trust, end in (("Yes", "complete"), ("No", "screen_out"), ("Yes", "quota_full")):
        page.goto(site.url + path + (member := uuid4().hex))
        press(page, "Start")
        page.get_by_label(trust, exact=True).check()
        for button in ("Next", "Next", "Finish") if end == "complete" else ("Next",):
            press(page, button)

        page.wait_for_url(f"{elsewhere}?{end}={member}")
