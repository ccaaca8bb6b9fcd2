"""One walk through the designer, since each new tab costs more than the steps taken in it."""

from urllib.parse import urljoin

from playwright.sync_api import expect

from tests.looks import assert_sound


def add(page, kind, wording):
    page.locator("#add").click()
    page.locator("#palette").get_by_text(kind, exact=True).click()
    expect(page.locator("#label")).to_be_focused()
    page.keyboard.insert_text(wording)
    expect(page.locator(".line[aria-current]")).to_contain_text(wording)


def paste(page, text):
    page.evaluate(
        """(text) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", text);
            document.activeElement.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}));
        }""",
        text,
    )


def test_a_poll_is_built_reordered_tried_and_published(site, page):
    member = site.member()
    survey = member.api().post("surveys/", data={"name": "City poll"}).json()["id"]
    page.goto(member.link)
    page.goto(f"{site.url}/surveys/{survey}/questionnaire/")
    add(page, "Yes or no", "Do you take the bus?")

    add_a_picture(page)
    keep_own_words_over_another_editors(page)
    paste_choices_and_pick_a_skip_rule(page)
    assert_sound(page)
    type_a_rule_that_follows_a_rename(page)
    reorder_and_undo(page)

    page.get_by_role("link", name="Try it").click()
    for answer, following in (("Yes", "Which stop?"), ("No", "What keeps you off it?")):
        page.get_by_label(answer, exact=True).check()
        page.get_by_role("button", name="Next").click()
        expect(page.get_by_text(following)).to_be_visible()
        if answer == "Yes":
            page.get_by_role("button", name="Back").click()

    page.get_by_role("link", name="Review and publish").click()
    page.get_by_role("button", name="Publish version 1").click()
    page.get_by_role("link", name="Codebook").click()
    for text in ("Asked if Q1 is “No”", "no_stop_nearby"):
        expect(page.locator("tr", has_text="keeps_off")).to_contain_text(text)


def add_a_picture(page):
    picture = b'<svg xmlns="http://www.w3.org/2000/svg" width="30" height="20"/>'
    page.locator("#illustrate").set_input_files({"name": "bus.svg", "mimeType": "image/svg+xml", "buffer": picture})
    expect(page.locator(".preview img")).to_have_js_property("naturalWidth", 30)


def keep_own_words_over_another_editors(page):
    draft = page.locator("#designer").evaluate("root => ({...root.dataset})")
    theirs = {"action": "update", "item": draft["item"], "revision": draft["revision"], "hint": "Any bus counts"}
    address = urljoin(page.url, "edits/")
    assert page.request.post(address, form=theirs, headers={"X-CSRFToken": draft["token"]}).ok

    page.locator("#hint").fill("City buses only")
    expect(page.locator("#refusal")).to_contain_text("changed the draft in the meantime")
    page.get_by_text("Keep mine").click()
    expect(page.locator(".preview")).to_contain_text("City buses only")


def paste_choices_and_pick_a_skip_rule(page):
    add(page, "One choice", "What keeps you off it?")
    page.get_by_label("Choice", exact=True).first.focus()
    paste(page, "Too slow\r\nToo dear\n\nNo stop nearby\n")
    page.get_by_role("button", name="Don't know").click()
    expect(page.locator(".preview [type=radio]")).to_have_count(4)
    codes = page.get_by_label("Code", exact=True)
    for row, typed, said in (
        (0, "a", ""),
        (1, "a", "The choices have the code “a” twice. Give each its own."),
        (1, "b", ""),
    ):
        codes.nth(row).fill(typed)
        codes.nth(row).blur()
        expect(page.locator("[data-refusal=choices]")).to_have_text(said)
    page.get_by_text("Add a condition").click()
    page.get_by_label("Value", exact=True).select_option(label="No")
    expect(page.locator(".preview")).to_contain_text("Asked only if Q1 is “No”.")


def type_a_rule_that_follows_a_rename(page):
    add(page, "One choice from a file", "Which stop?")
    stops = {"name": "stops.csv", "mimeType": "text/csv", "buffer": b"id;Name\n1;Harbour\n2;Market\n"}
    page.get_by_label("Attach a CSV file").set_input_files(stops)
    expect(page.locator(".preview")).to_contain_text("Market")
    page.get_by_text("Type the rule").click()
    page.get_by_label("Skip rule").fill("${take_buss} = 'yes'")
    expect(page.locator("#relevant-trouble")).to_contain_text("Did you mean ${take_bus}?")
    page.get_by_label("Skip rule").fill("${take_bus} = 'yes'")
    expect(page.get_by_label("Value", exact=True)).to_have_value("yes")

    page.locator(".line").first.click()
    expect(page.locator("#label")).to_have_value("Do you take the bus?")
    page.get_by_text("Name, grouping and more").click()
    page.get_by_label("Name in the data").fill("rider")
    page.locator(".line").last.click()
    expect(page.locator("#relevant")).to_have_value("${rider} = 'yes'")


def reorder_and_undo(page):
    lines, titles = page.locator(".line"), page.locator(".line > span > span")
    first, second, third = titles.all_inner_texts()

    lines.last.drag_to(lines.first, target_position={"x": 40, "y": 4})
    expect(titles).to_have_text([third, first, second])
    lines.first.focus()
    for _ in range(2):
        page.keyboard.press("Alt+ArrowDown")
    expect(titles).to_have_text([first, second, third])
    expect(page.locator("#designer")).not_to_have_attribute("aria-busy", "true")
    page.keyboard.press("Control+z")
    expect(titles).to_have_text([first, third, second])
