from playwright.sync_api import expect

from tests.live import finished
from tests.looks import assert_sound
from tests.surveys.samples import DESIGN, poll, small_xlsform


def start_a_survey(page, member):
    page.goto(member.link)
    page.get_by_role("link", name="Start a survey").click()
    page.get_by_label("Name").fill("City poll")
    page.get_by_role("button", name="Create the survey").click()


def upload(page, label, name, content):
    page.get_by_label(label, exact=True).set_input_files({"name": name, "mimeType": "", "buffer": content})
    page.get_by_role("button", name="Upload").click()


def test_a_file_of_results_becomes_a_trend(site, page):
    start_a_survey(page, site.member())
    page.get_by_role("link", name="Import results").click()
    upload(page, "File", "poll.csv", poll().to_csv(index=False).encode())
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
    assert_sound(page)


def test_an_interview_on_a_phone_without_javascript_is_counted(site, page, browser):
    editor = site.member()
    start_a_survey(page, editor)
    page.get_by_role("link", name="Upload a questionnaire").click()
    upload(page, "XLSForm", "form.xlsx", small_xlsform())
    page.get_by_role("link", name="City poll").click()
    page.get_by_role("link", name="Open a wave").click()
    page.get_by_label("Name").fill("Spring")
    page.get_by_role("button", name="Open the wave").click()

    with browser.new_context(viewport={"width": 360, "height": 740}, java_script_enabled=False) as context:
        phone = context.new_page()
        phone.goto(site.member("collector", editor.team).link)
        phone.get_by_role("button", name="Start an interview").click()
        phone.get_by_label("No", exact=True).check()
        phone.get_by_role("button", name="Next").click()
        phone.get_by_role("button", name="Back").click()
        phone.get_by_label("Yes").check()
        phone.get_by_role("button", name="Next").click()
        phone.get_by_label("How old are you?").fill("41")
        phone.keyboard.press("Enter")
        phone.get_by_label("Radio").check()
        for following in ("How is the city run?", "Thank you.", "That was the last question"):
            phone.get_by_role("button", name="Next").click()
            expect(phone.get_by_text(following)).to_be_visible()
        phone.get_by_role("button", name="Finish").click()
        expect(phone.get_by_text("1 finished by you")).to_be_visible()

    page.reload()
    expect(page.get_by_role("table", name="Do you trust the council?")).to_contain_text("Yes100.0%")
    assert_sound(page)
    page.get_by_role("button", name="Start an interview").click()
    expect(page.get_by_role("group", name="Do you trust the council?")).to_be_focused()
    assert_sound(page)


def test_a_wave_is_weighted_released_and_compared(site, page):
    member = site.member()
    api = member.api()
    survey = api.post("surveys/", json={"name": "Poll"}).json()["id"]
    finished(
        api, api.post(f"surveys/{survey}/imports/", data=DESIGN, files={"file": poll().to_csv(index=False).encode()})
    )
    page.goto(member.link)
    page.goto(f"{site.url}/surveys/{survey}/")
    page.get_by_role("link", name="2022 240 responses").click()
    page.get_by_role("link", name="Weighting").click()
    upload_targets = {"name": "census.csv", "mimeType": "", "buffer": b"question,answer,target\nsex,F,55\nsex,M,40\n"}
    page.get_by_label("Or upload targets").set_input_files(upload_targets)
    page.get_by_role("button", name="Add").click()
    page.get_by_label("Target for M in sex").fill("45")
    page.keyboard.press("Enter")
    expect(page.get_by_role("row", name="sex F")).to_contain_text("55.0%")
    assert_sound(page)

    page.get_by_role("link", name="Release").click()
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Release the wave").click()
    page.get_by_role("link", name="Toplines").click()
    expect(page.get_by_text("Its figures are frozen")).to_be_visible()

    page.get_by_role("link", name="Trend of views").click()
    page.get_by_role("link", name="Nets").click()
    page.get_by_label("New net").fill("Right")
    page.get_by_label("7", exact=True).check()
    page.get_by_role("button", name="Save").click()
    page.get_by_role("link", name="Annotate").click()
    page.get_by_label("What happened").fill("Fares rose")
    page.get_by_label("Date").fill("2021-05-01")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".chart-view")).to_contain_text("Fares rose")
    page.get_by_label("Show", exact=True).select_option("proportion")
    expect(page.get_by_role("columnheader", name="Right").first).to_be_visible()
    page.get_by_label("Compare").select_option("2020")
    expect(page.locator(".finding")).to_contain_text("From 2020 to 2022")
