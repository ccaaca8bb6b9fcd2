"""The bench on a phone, under what goes wrong on a shop floor: lost connections, double taps and stray scans."""

from uuid import uuid4

import pytest
from playwright.sync_api import expect

from tests.live import finished
from tests.looks import assert_sound, wait_for_charts
from tests.qc.inspecting import PNG, WALD
from tests.qc.wifi import wifi_to


def press(page, keys):
    """As a person does: each key has been dealt with before the next."""
    for key in keys:
        page.keyboard.type(key)
        page.evaluate("new Promise((done) => setTimeout(done, 110))")


@pytest.fixture(scope="module")
def manager(site):
    member = site.member()
    api = member.api()
    queued = api.post("plans/", json={"name": "Castings", "method": "sequential_plan", "params": WALD})
    finished(api, queued)
    return member, api, queued.json()["id"]


@pytest.fixture
def wifi(site):
    with wifi_to(site) as relay:
        yield relay


@pytest.fixture
def bench(site, wifi, page, manager, request):
    """Call it to put a new inspector, on a phone, at a new lot's bench. It returns a reader of that lot's items."""
    member, api, plan = manager

    def arrive(part="Casting"):
        new = {"code": request.node.name[-20:], "part": part, "supplier": "Nordic", "size": 2000, "plan": plan}
        lot = api.post("lots/", json=new).json()["id"]
        page.set_viewport_size({"width": 360, "height": 740})
        page.goto(site.member("collector", member.team).link)
        page.goto(f"{wifi.url}/lots/{lot}/bench/")
        return lambda: api.get(f"lots/{lot}/items/").json()["results"][::-1]

    return arrive


def test_items_tapped_without_a_connection_survive_a_reload_and_arrive_in_order(page, bench, wifi):
    items = bench()
    page.locator(".bench[data-kept]").wait_for()
    wifi.connected = False
    drawn = []
    for name in ("Good", "Defective", "Good", "Good", "Defective"):
        drawn.append(int(page.locator("[data-part=unit]").inner_text().removeprefix("no. ").replace(",", "")))
        page.get_by_role("button", name=name).click()
    expect(page.get_by_text("No connection. 5 items not saved yet")).to_be_visible()

    for _ in range(2):
        page.reload()
        expect(page.get_by_text("No connection. 5 items not saved yet")).to_be_visible()
        wait_for_charts(page)
    assert items() == []
    wifi.connected = True

    expect(page.get_by_text("5 items inspected, 2 defects.")).to_be_visible()
    expect(page.get_by_text("All saved")).to_be_visible()
    assert [(item["number"], item["defects"]) for item in items()] == [(1, 0), (2, 1), (3, 0), (4, 0), (5, 1)]
    assert [item["unit"] for item in items()] == drawn
    assert len(set(drawn)) == 5


def test_the_keys_are_in_view_a_double_tap_and_a_resend_count_once_and_a_colleagues_item_appears(page, bench, manager):
    items = bench()
    wait_for_charts(page)
    chart, pad = (page.locator(each).bounding_box() for each in (".chart-view", ".pad"))
    keys = [page.get_by_role("button", name=name).bounding_box() for name in ("Good", "Defective")]
    assert chart["y"] + chart["height"] <= pad["y"]
    assert all(min(key["width"], key["height"]) >= 80 and key["y"] + key["height"] <= 740 for key in keys)

    def lose_the_reply(route):
        route.fetch()
        route.abort()

    page.context.route("**/bench/items/", lose_the_reply, times=1)
    page.get_by_role("button", name="Good").dblclick()

    expect(page.get_by_text("1 item inspected")).to_be_visible()
    expect(page.get_by_text("All saved")).to_be_visible()
    assert len(items()) == 1

    # The sheet's button lies over "Good", which a second tap would find once the sheet has closed.
    page.keyboard.press("m")
    page.get_by_role("button", name="Log it").dblclick()
    expect(page.get_by_text("A double tap counts once.")).to_be_visible()
    expect(page.get_by_text("2 items inspected, 1 defect.")).to_be_visible()
    assert len(items()) == 2

    manager[1].post(f"lots/{page.url.split('/')[-3]}/items/", json={"key": str(uuid4()), "defects": 0})
    expect(page.get_by_role("heading", name="At least 26 more good items to accept")).to_be_visible()
    expect(page.get_by_role("link", name="Correct it")).to_have_count(2)
    page.get_by_role("button", name="Pause").click()
    page.get_by_role("button", name="Resume").click()
    page.get_by_role("button", name="Good").click()
    expect(page.get_by_text("4 items inspected, 1 defect.")).to_be_visible()


def test_an_undo_goes_back_one_item_and_taps_past_the_verdict_are_shown_as_not_counted(page, bench, wifi):
    items = bench()
    page.keyboard.type("d")
    expect(page.get_by_text("1 item inspected, 1 defect.")).to_be_visible()
    wifi.connected = False
    press(page, "u" + "g" * 22 + "d")
    wifi.connected = True

    expect(page.get_by_text("Decided at item 22, with no defects.")).to_be_visible()
    expect(page.get_by_text("1 item came after the lot was closed")).to_contain_text("Defective")
    assert [item["number"] for item in items()] == [None, *range(1, 23)]


def test_readings_a_scanned_serial_a_defect_type_and_a_photo_reach_their_item(page, bench, manager):
    api = manager[1]
    part = api.post("parts/", json={"name": "Valve"}).json()["id"]
    api.post(f"parts/{part}/characteristics/", json={"name": "Bore", "kind": "measurement", "upper": 10.1})
    api.post(f"parts/{part}/defect-types/", json={"name": "Crack", "severity": "critical"})
    items = bench("Valve")
    bore = page.get_by_label("Bore")

    page.get_by_role("button", name="Log item").click()
    expect(page.get_by_text("A blank is never a pass")).to_be_visible()
    bore.fill("10,2")
    press(page, "\n")
    expect(page.get_by_text("1 item inspected")).to_be_visible()
    bore.blur()
    # All in one turn of the page, so that a busy machine cannot stretch the scan into single keys.
    burst = "keys => keys.map(key => document.body.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true})))"
    page.evaluate(burst, [*"SN-0g4d", "Enter"])
    expect(page.get_by_label("Serial number")).to_have_value("SN-0g4d")
    page.get_by_label("Photo").set_input_files({"name": "crack.png", "mimeType": "image/png", "buffer": PNG})
    bore.fill("10.05")
    press(page, "d")
    assert_sound(page)
    press(page, "1\n")

    expect(page.get_by_text("One critical defect rejects a lot.")).to_be_visible()
    expect(page.get_by_text("All saved")).to_be_visible()
    said = [(item["observations"], item["found"][0]["name"], item["serial"], item["photo"]) for item in items()]
    assert said == [({"Bore": 10.2}, "Bore", "", False), ({"Bore": 10.05}, "Crack", "SN-0g4d", True)]


def test_no_scan_logs_or_undoes_an_item_wherever_the_focus_is(page, bench, manager):
    api = manager[1]
    part = api.post("parts/", json={"name": "Pin"}).json()["id"]
    api.post(f"parts/{part}/characteristics/", json={"name": "Bore", "kind": "measurement", "upper": 10.1})
    # The page's time stands still during a scan, so a busy machine cannot stretch one into single keys.
    page.clock.install(time=0)
    items = bench("Pin")
    wait_for_charts(page)
    page.clock.pause_at(3600)
    bore, serial = page.get_by_label("Bore"), page.get_by_label("Serial number")

    def scan(text):
        for key in text:
            page.keyboard.press({"\t": "Tab", "\n": "Enter"}.get(key, key))
        page.clock.run_for(300)

    scan("10.05\n")
    expect(bore).to_have_value("10.05")
    expect(page.get_by_text("Press Enter to log the item.")).to_be_visible()
    page.keyboard.press("g")
    page.clock.run_for(100)
    expect(page.get_by_text("1 item inspected")).to_be_visible()

    bore.fill("10")
    for focus in (bore, page.get_by_role("button", name="Log item"), page.get_by_role("button", name="Undo").last):
        for text in ("g\n", "u7\t\n", "dug", "\n g1\nu\n", "4006381\n"):
            focus.focus()
            scan(text)
            expect(serial).to_have_value(text.strip().replace("\n", " "))
    bore.focus()
    page.keyboard.press("m")
    page.clock.run_for(100)
    scan("1\n")
    expect(page.get_by_role("dialog")).to_be_visible()

    expect(bore).to_have_value("10")
    expect(page.get_by_text("All saved")).to_be_visible()
    assert [(item["number"], item["observations"]) for item in items()] == [(1, {"Bore": 10.05})]
