"""A manager charts a file and trains a classifier."""

from playwright.sync_api import expect

import samplestats
from tests.looks import assert_sound


def upload(page, kind, name, text):
    page.get_by_role("link", name=kind).last.click()
    page.get_by_label("Name").fill(name)
    page.get_by_label("File").set_input_files({"name": "data.csv", "mimeType": "text/csv", "buffer": text.encode()})
    page.get_by_role("button", name="Continue").click()
    page.wait_for_url("**/settings/")


def test_a_chart_signals_and_a_classifier_names_a_class(site, page):
    page.goto(site.member().link)
    page.get_by_role("link", name="Charts and studies").click()
    upload(page, "Control chart", "Bores", "hour;bore\n" + "".join(f"{n};10,{n % 3}5\n" for n in range(20)) + "20;12,5")
    page.get_by_label("Chart", exact=True).select_option("individuals")
    page.get_by_label("Readings or counts").select_option("bore")
    page.get_by_label("Baseline").fill("20")
    page.get_by_role("button", name="Save and work it out").click()
    expect(page.locator(".finding")).to_contain_text("beyond the limits at point 21")
    assert_sound(page)

    page.get_by_role("link", name="Charts and studies").first.click()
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
