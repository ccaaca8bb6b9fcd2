import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.looks import assert_sound
from tests.shared_files import shared_file
from tests.surveys.logic.forms import workbook

LATELY = str(datetime.now(UTC).date() - timedelta(days=2))
POLL = {
    "district": "201",
    "age": 41,
    "trust_parliament": "4",
    "trust_council": "98",
    "trust_police": "1",
    "police_distrust": "Slow to come",
    "incidents": ["theft", "threat"],
    "worst": "threat",
    "incident_date": LATELY,
    "priorities": ["jobs", "lighting", "courts", "patrols"],
    "household_size": "3",
    "security_spending": 12.5,
    "outcome": "complete",
}
ONE_PAGE = workbook(
    survey=[
        ["type", "name", "label", "choice_filter", "relevant", "constraint", "appearance"],
        ["integer", "age", "Age", "", "", ". < 120"],
        ["begin_group", "page", "Home", "", "", "", "field-list"],
        ["select_one region", "region", "Region"],
        ["select_one town", "town", "Town", "region = ${region}"],
        ["text", "street", "Street", "", "${town} = '21'"],
        ["select_multiple pet", "pets", "Pets"],
        ["geopoint", "place", "Place"],
        ["image", "photo", "Photo"],
        ["end_group"],
    ],
    choices=[
        ["list_name", "name", "label", "region", "exclusive"],
        ["region", "1", "North"],
        ["region", "2", "South"],
        ["town", "11", "Alta", "1"],
        ["town", "21", "Moss", "2"],
        ["pet", "cat", "Cat"],
        ["pet", "none", "No pet", "", "yes"],
    ],
)


@pytest.fixture(scope="module")
def member(site):
    return site.member()


@pytest.fixture(scope="module")
def api(member):
    return member.api()


@pytest.fixture(scope="module")
def waves(api):
    """Of the opinion poll and of `ONE_PAGE`. Reading a form is dear, so the tests share them."""

    def open_wave(name, xlsform):
        survey = api.post("surveys/", data={"name": name}, files={"xlsform": ("form.xlsx", xlsform)}).json()["id"]
        return api.post(f"surveys/{survey}/waves/", json={"name": name}).json()["id"]

    return open_wave("Poll", shared_file("xlsforms/opinion_poll.xlsx").read_bytes()), open_wave("Home", ONE_PAGE)


def stored(api, wave, flags=0):
    latest = api.get(f"waves/{wave}/responses/").json()["results"][0]
    assert len(latest["flags"]) == flags
    return latest


def move_on(page, button="Next"):
    with page.expect_navigation():
        page.locator(f"button:text-is('{button}')").click()


def tap(page, *codes):
    for code in codes:
        page.locator(f"label:has([data-code='{code}']) > span").click()
    move_on(page)


def write(page, text):
    page.locator("[data-focus]").fill(text)
    move_on(page)


def test_respondents_answer_on_a_phone(api, waves, page):
    page.set_viewport_size({"width": 360, "height": 740})
    for wave, answer in zip(waves, (complete_the_poll, follow_one_page_with_a_location_and_a_photo), strict=True):
        page.goto(api.post(f"waves/{wave}/public-links/", json={"name": "Poster"}).json()["url"])
        answer(page, api, wave)


def complete_the_poll(page, api, wave):
    move_on(page, "Start")
    for codes in (["coast"], ["201"], [], ["1"]):
        tap(page, *codes)
    write(page, "٤١")
    tap(page, "2")
    write(page, "7")
    for name, code in (("parliament", "4"), ("council", "98"), ("courts", "3"), ("police", "1")):
        page.locator(f"[name='answer:trust_{name}'][value='{code}']").check()
    assert_sound(page)
    move_on(page)
    write(page, "Slow to come")
    for codes in (["3"], ["theft", "threat"], ["threat"]):
        tap(page, *codes)
    write(page, LATELY)
    for codes in (["1"], POLL["priorities"], ["1"]):
        tap(page, *codes)
    write(page, "44")
    move_on(page, "Add")
    write(page, "9")
    for codes in (["0"], [], ["1"]):
        tap(page, *codes)
    write(page, "12,5")
    move_on(page)
    move_on(page, "Finish")

    expect(page.get_by_role("heading", name="Thank you")).to_be_visible()
    response = stored(api, wave)
    assert response["answers"].items() >= POLL.items()
    assert re.fullmatch(r"[-\d]{10}T[:\d]{8}[+-]\d\d:\d\d", response["device_time"])


def follow_one_page_with_a_location_and_a_photo(page, api, wave):
    page.context.grant_permissions(["geolocation"])
    page.context.set_geolocation({"latitude": 59.43, "longitude": 10.66, "accuracy": 8})
    move_on(page, "Start")
    move_on(page)
    page.get_by_label("Photo").set_input_files({"name": "صورة.jpg", "mimeType": "image/jpeg", "buffer": b"picture"})
    for label in ("North", "Alta", "South", "Moss", "Cat", "No pet"):
        page.get_by_label(label).check()
    page.get_by_role("button", name="Use my location").click()
    expect(page.get_by_label("Place")).not_to_be_empty()
    page.get_by_label("Street").fill("High St")
    move_on(page)
    move_on(page, "Finish")

    expected = {"age": None, "region": "2", "town": "21", "street": "High St", "pets": ["none"], "photo": "صورة.jpg"}
    assert stored(api, wave)["answers"] == expected | {"place": "59.430000 10.660000 0.0 8.0"}


def test_interviews_and_paper_forms_are_typed_by_keyboard_alone(site, member, api, waves, page):
    page.goto(member.link)
    for wave, enter in zip(waves, (type_faster_than_pages_arrive, type_on_past_a_refusal), strict=True):
        page.goto(f"{site.url}/interviews/")
        with page.expect_navigation():
            page.locator(f"form[action$='/start/{wave}/'] button").press("Enter")
        enter(page, api, wave)
    page.goto(f"{site.url}/surveys/waves/{waves[1]}/paper/")
    type_a_paper_form_straight_on_from_its_number(page, api, waves[1])


def type_faster_than_pages_arrive(page, api, wave):
    assert_sound(page)

    page.keyboard.type(f"2201\n141\n27\n49831Slow to come\n31 3\nthreat{LATELY}\n13142\n144\n19\n00112,5\n\n\n")

    expect(page.get_by_text("The interview is finished")).to_be_visible()
    assert stored(api, wave)["answers"].items() >= POLL.items()


def type_on_past_a_refusal(page, api, wave):
    """Those keys are shown, and go to no other question."""
    held = []
    page.route("**/interviews/*/", lambda route: held.append(route), times=1)
    page.keyboard.type("400\n221")
    page.evaluate("0")
    held[0].continue_()
    expect(page.locator("[data-halted]")).to_contain_text("not entered: 221")
    expect(page.get_by_label("Age")).to_have_value("400")

    for key in ("Escape", "Backspace"):
        page.keyboard.press(key)
    page.keyboard.type("\n1")
    page.keyboard.press("PageUp")
    page.keyboard.type("221High St\n12\n\n\n\n")

    expect(page.get_by_text("The interview is finished")).to_be_visible()
    expected = {"age": 40, "region": "2", "town": "21", "street": "High St", "pets": ["none"]}
    assert stored(api, wave)["answers"] == expected | {"place": None, "photo": None}


def type_a_paper_form_straight_on_from_its_number(page, api, wave):
    page.keyboard.type("17\n400\n")
    expect(page.get_by_role("button", name="enter it with a flag")).to_be_visible()
    page.keyboard.press("F8")
    page.keyboard.type("111\n\n\n\n")

    expect(page.get_by_role("link", name="Form 17")).to_contain_text("Entered once")
    assert stored(api, wave, flags=1)["answers"].items() >= {"age": 400, "town": "11"}.items()
