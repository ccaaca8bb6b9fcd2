"""From a frame to an erased respondent, as a supervisor, an interviewer on a phone and a provider's member."""

import re
from uuid import uuid4

from playwright.sync_api import expect

from tests.looks import assert_sound
from tests.surveys.samples import small_xlsform

QUESTIONS = [["select_one yes_no", "trust", "Do you trust the council?", "yes"], ["text", "why", "Why?"]]
FRAME = "ID;Name;Phone;Region\n" + "".join(f"{at};Person {at};555 01{at:02};{'NS'[at % 2]}\n" for at in range(40))


def open_wave(api):
    survey = api.post("surveys/", data={"name": "Poll"}, files={"xlsform": ("form.xlsx", small_xlsform(QUESTIONS))})
    return api.post(f"surveys/{survey.json()['id']}/waves/", json={"name": "Wave 1"}).json()["id"]


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("main").get_by_role("link", name=name, exact=True).click()


def answer(page, trust):
    page.get_by_label(trust, exact=True).check()
    press(page, "Next")
    page.get_by_label("Why?").fill("The roads")
    press(page, "Next")
    press(page, "Finish")


def test_a_sample_is_drawn_worked_reviewed_and_erased(site, page, browser):
    editor = site.member()
    collector, wave = site.member("collector", editor.team), open_wave(editor.api())
    page.goto(editor.link)
    page.goto(f"{site.url}/surveys/waves/{wave}/")
    follow(page, "Fieldwork")
    follow(page, "Draw a sample")
    page.get_by_label("File").set_input_files({"name": "frame.csv", "mimeType": "text/csv", "buffer": FRAME.encode()})
    press(page, "Upload")
    page.get_by_label("Cases to draw").fill("6")
    page.get_by_label("Stratum", exact=True).select_option("Region")
    press(page, "Draw the sample")
    follow(page, "Assign them")
    page.get_by_label(collector.name).check()
    press(page, "Assign")
    expect(page.get_by_text("Cases assigned: 6.")).to_be_visible()

    phone = browser.new_page(viewport={"width": 360, "height": 740})
    phone.goto(collector.link)
    phone.locator(".case-item").last.click()
    phone.get_by_label("Call back", exact=True).check()
    phone.get_by_label("Call back at").fill("2020-01-01T18:30")
    assert_sound(phone)
    press(phone, "Record it")
    expect(phone.locator(".case-item").first).to_contain_text("Due 1 Jan 18:30")
    phone.locator(".case-item").first.click()
    press(phone, "Interview by phone")
    answer(phone, "No")
    expect(phone.locator(".case-item")).to_have_count(5)
    phone.close()

    follow(page, "Progress")
    expect(page.get_by_text("1 complete.")).to_be_visible()
    assert_sound(page)
    follow(page, "Coding")
    page.get_by_label("The roads").fill("Transport")
    press(page, "Save the categories")
    follow(page, "See the categories in the results")
    expect(page.get_by_role("main")).to_contain_text("Transport")
    page.goto(f"{site.url}/surveys/waves/{wave}/responses/")
    page.get_by_role("link", name=re.compile(r"Response \d")).click()
    follow(page, "Review")
    page.get_by_label("Reason").fill("A practice interview")
    press(page, "Exclude")
    follow(page, "Excluded")
    page.get_by_role("link", name="A practice interview").click()
    page.get_by_role("link", name="Erase the respondent").click()
    press(page, "Erase for good")
    expect(page.get_by_text("This person is erased.")).to_be_visible()


def test_a_providers_member_is_sent_back_to_another_origin_despite_the_content_policy(site, page):
    api = site.member().api()
    wave, elsewhere = open_wave(api), f"http://localhost:{site.port}/healthz"
    back = {f"on_{end}": f"{elsewhere}?{end}={{id}}" for end in ("complete", "screen_out", "quota_full")}
    path = api.post(f"waves/{wave}/provider-links/", json={"name": "Panel", "id_parameter": "pid", **back}).json()[
        "path"
    ]
    api.post(f"waves/{wave}/quotas/", json={"name": "Doubters", "limit": 0, "where": ["trust:no"]})
    api.post(f"waves/{wave}/quotas/", json={"name": "Trusting", "limit": 1, "where": ["trust:yes"]})

    for trust, end in (("Yes", "complete"), ("No", "screen_out"), ("Yes", "quota_full")):
        page.goto(site.url + path + (member := uuid4().hex))
        press(page, "Start")
        if end == "complete":
            answer(page, trust)
        else:
            page.get_by_label(trust, exact=True).check()
            press(page, "Next")

        page.wait_for_url(f"{elsewhere}?{end}={member}")
