"""An inspector on a tablet works through ten lots from two suppliers, and the manager finds the one that drifts."""

import pytest
from playwright.sync_api import expect

from tests.looks import assert_sound
from tests.programs import eventually

HALDEN, KEEL = "Halden Metal", "Keel Pressings"
# The plan accepts after five good items, and rejects at a second defective one among the first seven.
LOTS = [
    (KEEL, "ggggg"),
    (KEEL, "ggggg"),
    (HALDEN, "ggggg"),
    (KEEL, "gdggd"),
    (HALDEN, "ggggg"),
    (HALDEN, "ggggg"),
    (KEEL, "dgd"),
    (HALDEN, "ggggg"),
    (KEEL, "gdd"),
]


@pytest.fixture
def tablet(browser):
    faults = []
    device = {"viewport": {"width": 820, "height": 1180}, "has_touch": True, "is_mobile": True}
    with browser.new_context(**device, service_workers="block") as context:
        context.set_default_timeout(60_000)
        context.on("weberror", lambda error: faults.append(str(error.error)))
        context.on("console", lambda message: message.type == "error" and faults.append(message.text))
        yield context.new_page()
    assert [fault for fault in faults if not fault.startswith("Failed to load resource")] == []


def tap(tablet, name, role="button"):
    tablet.get_by_role(role, name=name).first.tap()


def inspect(tablet, results):
    for result in results:
        tap(tablet, "Good" if result == "g" else "Defective")
        tablet.wait_for_timeout(260)  # Any sooner is a double tap.


def make_the_plan(page):
    page.get_by_role("link", name="Make a plan").click()
    for label, text in {"Name": "Brackets", "Good lot": "5", "Bad lot": "40"}.items():
        page.get_by_label(label).fill(text)
    page.get_by_label("Kind of limits").select_option("wald")
    assert_sound(page)
    page.get_by_role("button", name="Work out the plan").click()
    expect(page.get_by_text("misses our (buyer's) risk").first).to_be_visible()
    page.get_by_role("button", name="Use the optimal plan").click()
    expect(page.get_by_text("This plan keeps both risks")).to_be_visible()
    assert_sound(page)


def inspect_the_first_lot_with_a_slip(tablet):
    tap(tablet, "Open a lot", "link")
    expect(tablet.get_by_label("Lot code")).to_be_focused()
    tablet.keyboard.type(f"L-1\nHinge bracket\n{HALDEN}\n800\n")
    expect(tablet.get_by_role("heading", name="At least 5 good items to accept")).to_be_visible()
    inspect(tablet, "gdg")
    expect(tablet.get_by_role("heading", name="At least 7 more good items to accept")).to_be_visible()
    assert_sound(tablet)

    tap(tablet, "2 Defective. Correct it", "link")
    tablet.get_by_label("Good").tap()
    tap(tablet, "Wrong button")
    tap(tablet, "Save the correction")
    expect(tablet.get_by_role("heading", name="At least 2 more good items to accept")).to_be_visible()
    inspect(tablet, "gg")
    expect(tablet.get_by_text("Decided at item 5, with no defective items.")).to_be_visible()
    expect(tablet.get_by_role("button", name="Good")).to_be_hidden()


def open_the_next(tablet, code, supplier, *, after):
    """Two taps and the code, unless the supplier is new."""
    new = code == "L-2"
    tap(tablet, "Next lot" if new or supplier == after else supplier, "link")
    expect(tablet.get_by_label("Lot code")).to_be_focused()
    tablet.keyboard.type(code)
    if new:
        tablet.keyboard.press("Enter")
        expect(tablet.get_by_label("Items in the lot")).to_be_focused()
        tablet.keyboard.type("1200")
        tablet.get_by_label("Supplier").fill(supplier)
    tap(tablet, "Start inspecting")
    expect(tablet.get_by_text(f"from {supplier} · {'1,200' if supplier == KEEL else '800'} items")).to_be_visible()
    tablet.wait_for_load_state("domcontentloaded")


def test_ten_lots_with_a_corrected_slip_lead_the_manager_to_the_drifting_supplier(site, page, tablet):
    manager = site.member()
    api = manager.api()

    def briefing(lots):
        eventually(lambda: api.get("scorecards/").json()["totals"]["lots"] == lots, seconds=120)
        return {item["topic"]: item["text"] for item in api.get("briefing/").json()["items"]}

    page.goto(manager.link)
    make_the_plan(page)
    tablet.goto(site.member("collector", manager.team).link)
    inspect_the_first_lot_with_a_slip(tablet)
    # Drawing the same chart for nine more lots would take most of this test's time, so its script never arrives.
    tablet.route("**/vega.js*", lambda route: None)
    last = HALDEN
    for number, (supplier, results) in enumerate(LOTS, 2):
        if number == 10:  # Two rejections in four lots are a hint, and not yet a signal.
            told = briefing(9)
            assert list(told) == ["Needs a decision", "Worth watching"]
            assert told["Worth watching"] == f"Hinge bracket from {KEEL} may be slipping."
        open_the_next(tablet, f"L-{number}", supplier, after=last)
        inspect(tablet, results)
        expect(
            tablet.get_by_role("heading", name=f"{'Reject' if 'd' in results else 'Accept'} this lot")
        ).to_be_visible()
        last = supplier
    assert list(briefing(10)) == ["Needs a decision", "Supplier slipping"]

    page.get_by_role("link", name="Home").click()
    assert_sound(page)
    page.get_by_role("link", name=f"Quality has slipped for Hinge bracket from {KEEL}").click()
    # The rejected lots' estimates: of the orders that last as long, 1 in 4, 1 in 2 and 1 in 2 start with a defective.
    expect(page.locator(".finding")).to_contain_text("About 25.0% of items were defective")
    expect(page.locator(".finding")).to_contain_text("2 of 5 lots passed")
    expect(page.get_by_text("With so few lots the share defective is rough")).to_be_visible()
    expect(page.get_by_text("If quality is steady")).to_be_hidden()
    expect(page.locator("a.item strong")).to_have_text(["L-10", "L-8", "L-5", "L-3", "L-2"])
    assert_sound(page)

    page.locator("main").get_by_role("link", name="Scorecards").click()
    page.get_by_label("Period").select_option("all")
    expect(page.locator(".finding")).to_contain_text("since records began")
    expect(page.get_by_role("rowheader")).to_have_text([f"{KEEL} Slipping", HALDEN])
    page.get_by_role("link", name="5 of 5").click()
    page.get_by_role("link", name="L-1 ").click()
    expect(page.get_by_text("Item 2: Defective → Good.")).to_be_visible()
    expect(page.get_by_text("“Wrong button”")).to_be_visible()
    assert_sound(page)
