"""A manager meets a slipping supplier, charts a file, and trains a classifier."""

from uuid import uuid4

from playwright.sync_api import expect

import samplestats
from tests.live import finished
from tests.looks import assert_sound
from tests.programs import eventually


def upload(page, kind, name, text):
    page.get_by_role("link", name="Charts and studies").first.click()
    assert_sound(page)
    page.get_by_role("link", name=kind).last.click()
    page.get_by_label("Name").fill(name)
    page.get_by_label("File").set_input_files({"name": "data.csv", "mimeType": "text/csv", "buffer": text.encode()})
    page.get_by_role("button", name="Continue").click()
    page.wait_for_url("**/settings/")


def test_an_alert_leads_to_the_scorecard_and_on_to_its_lots(site, page):
    member = site.member()
    api = member.api()
    plan = api.post(
        "plans/", json={"name": "Castings", "method": "sequential_plan", "params": {"p1": 0.02, "p2": 0.15}}
    )
    finished(api, plan)
    for code in ("K-1", "K-2", "K-3"):
        new = {"code": code, "part": "Housing", "supplier": "Keel", "size": 900, "plan": plan.json()["id"]}
        lot = api.post("lots/", json=new).json()["id"]
        for _ in range(2):
            api.post(f"lots/{lot}/items/", json={"key": str(uuid4()), "defects": 1}).raise_for_status()
    eventually(lambda: api.get("scorecards/").json()["totals"]["lots"] == 3, seconds=120)

    page.goto(member.link)
    assert_sound(page)
    page.get_by_role("link", name="Quality has slipped for Housing from Keel").click()
    expect(page.locator(".finding")).to_contain_text("0 of 3 lots passed")
    assert_sound(page)
    page.get_by_label("Period").select_option("all")
    expect(page.locator(".finding")).to_contain_text("since records began")
    page.get_by_role("link", name="No type given").click()
    expect(page.locator("a.item")).to_have_count(3)


def test_a_chart_signals_and_a_classifier_names_a_class(site, page):
    page.goto(site.member().link)
    upload(page, "Control chart", "Bores", "hour;bore\n" + "".join(f"{n};10,{n % 3}5\n" for n in range(20)) + "20;12,5")
    page.get_by_label("Chart", exact=True).select_option("individuals")
    page.get_by_label("Readings or counts").select_option("bore")
    page.get_by_label("Baseline").fill("20")
    page.get_by_role("button", name="Save and work it out").click()
    expect(page.locator(".finding")).to_contain_text("beyond the limits at point 21")
    assert_sound(page)

    castings = samplestats.find_method("sequential_classify").example.data()
    upload(page, "Classifier", "Porous?", castings.to_csv(index=False))
    for feature in ("mass_g", "ring_hz"):
        page.locator("select[name^=columns]").last.select_option(feature)
        page.get_by_role("button", name="Add another").first.click()
    page.get_by_label("Class", exact=True).select_option("state")
    page.get_by_role("button", name="Train the classifier").click()
    page.get_by_role("link", name="Classify an item").click()
    for feature, entry in (("ring_hz", "2170"), ("mass_g", "822")):
        expect(page.get_by_label(feature)).to_be_focused()
        page.keyboard.type(f"{entry}\n")
    expect(page.get_by_text("This item is classed as porous, from 2 features")).to_be_visible()
    assert_sound(page)
