"""What every page must get right in a browser."""

from axe_playwright_python.sync_playwright import Axe


def wait_for_charts(page):
    for chart in page.locator("sw-chart:visible").all():
        chart.locator(".chart-view svg").wait_for()


def assert_sound(page):
    """The page has no serious accessibility fault, and does not scroll sideways on a phone."""
    wait_for_charts(page)
    findings = Axe().run(page).response["violations"]
    serious = [each for each in findings if each["impact"] in ("serious", "critical")]
    assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == []

    size = page.viewport_size
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.set_viewport_size(size)
