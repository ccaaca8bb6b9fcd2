"""What every page must get right in a browser."""

import os
import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.programs import program

HEIGHTS = {1440: 900, 360: 740}


def chromium():
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    return os.environ.get("CHROMIUM") or program(*names)


def wait_for_charts(page):
    for chart in page.locator("sw-chart:visible").all():
        chart.locator(".chart-view svg").wait_for()


def assert_chart_has_a_table(page):
    chart = page.locator("sw-chart:visible").first
    chart.get_by_role("button", name="Table").click()
    expect(chart.locator("td.num").first).to_contain_text(re.compile(r"\d"))
    chart.get_by_role("button", name="Table").click()


def serious_findings(page):
    """Each of axe's rules that the page breaks, with the first element that does."""
    findings = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
    return [(each["id"], each["nodes"][0]["html"]) for each in findings if each["impact"] in ("serious", "critical")]


def assert_sound(page):
    """The page has no serious accessibility fault, and does not scroll sideways on a phone."""
    wait_for_charts(page)
    assert serious_findings(page) == []

    size = page.viewport_size
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.set_viewport_size(size)
