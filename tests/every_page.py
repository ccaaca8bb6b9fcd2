"""Walks the demo in Chromium, one page of each route: `python -m tests.every_page FOLDER`.

Each page is saved in the folder at both widths, light and dark. It fails on a serious finding of axe, an error in the
console or a page that scrolls sideways. It takes too long for CI.
"""

import re
import sys
import tempfile
from collections import deque
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

from tests.live import Site, link_in
from tests.looks import HEIGHTS, chromium, serious_findings, wait_for_charts

VISITORS_PAGES = ("/sign-in/", "/sign-in/forgot/", "/no-such-page")


def kind_of(url):
    """The same for addresses that differ only in ids and secrets."""
    return re.sub(r"/(\d+|[\w-]{20,})(?=/|$)", "/N", urlsplit(url).path).strip("/").replace("/", "_") or "home"


def walk(page, site, *starts):
    """Opens each kind of page that links lead to, and yields its name."""
    waiting, seen = deque(site.url + start for start in starts), set()
    while waiting:
        if kind_of(url := waiting.popleft()) in seen:
            continue
        seen.add(kind_of(url))
        headers = page.request.get(url).headers
        # A page that waits for a file turns into its download, which no screenshot survives.
        if headers.get("content-type", "").startswith("text/html") and "refresh" not in headers:
            page.goto(url)
            links = page.locator("a[href]").evaluate_all("links => links.map(link => link.href)")
            shown = page.locator("input[readonly]").evaluate_all("fields => fields.map(field => field.value)")
            waiting.extend(link for link in links + shown if link.startswith(site.url))
            yield kind_of(url)


def faults_of(page, stem):
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        for width, height in HEIGHTS.items():
            page.set_viewport_size({"width": width, "height": height})
            page.wait_for_timeout(250)  # Charts are drawn again once the size has settled.
            wait_for_charts(page)
            page.screenshot(path=f"{stem}-{width}-{scheme}.png", full_page=True, animations="disabled")
            if page.evaluate("document.documentElement.scrollWidth") > width:
                yield f"scrolls sideways at {width} px"
        yield from (f"{scheme}: {rule}: {html[:200]}" for rule, html in serious_findings(page))


def main(folder):
    faults, errors, pages = [], [], 0
    with tempfile.TemporaryDirectory() as scratch, Site(Path(scratch)) as site, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium()).new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        link = link_in(site.start("--demo").output).removeprefix(site.url)
        for starts in (VISITORS_PAGES, ["/"]):
            for name in walk(page, site, *starts):
                found = [*faults_of(page, folder / name), *(errors if name != "no-such-page" else ())]
                faults += [f"{name}: {fault}" for fault in found]
                errors.clear()
                pages += 1
            page.request.get(site.url + link)
    print(*faults, f"{pages} pages, {len(faults)} faults.", sep="\n")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
