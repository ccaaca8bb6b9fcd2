import pytest
from playwright.sync_api import expect

from tests.looks import assert_sound


def settled(page):
    expect(page.locator("#designer")).not_to_have_attribute("aria-busy", "true")


def add(page, kind, wording):
    page.get_by_role("button", name="Add a question").click()
    page.get_by_role("dialog").get_by_role("button", name=kind, exact=True).click()
    expect(page.locator("#label")).to_be_focused()
    page.keyboard.type(wording)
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


@pytest.fixture
def designer(site, page):
    """A new survey's designer, with one question."""
    page.goto(site.member().link)
    page.get_by_role("link", name="Start a survey").click()
    page.get_by_label("Name").fill("City poll")
    page.get_by_role("button", name="Create the survey").click()
    page.get_by_role("link", name="Design a questionnaire").click()
    add(page, "Yes or no", "Do you take the bus?")
    return page


def test_a_poll_with_a_skip_rule_is_built_tried_and_published(designer):
    page, preview = designer, designer.get_by_role("region", name="Preview")
    add(page, "One choice", "What keeps you off it?")
    page.get_by_label("Choice", exact=True).first.focus()
    paste(page, "Too slow\r\nToo dear\n\nNo stop nearby\n")
    page.get_by_role("button", name="Don't know").click()
    expect(preview.get_by_role("radio")).to_have_count(4)
    page.get_by_role("button", name="Add a condition").click()
    page.get_by_label("Value", exact=True).select_option(label="No")
    expect(preview).to_contain_text("Asked only if Q1 is “No”.")
    assert_sound(page)
    add(page, "Whole number", "How old are you?")

    page.get_by_role("link", name="Try it").click()
    for answer, following in (("Yes", "How old are you?"), ("No", "What keeps you off it?")):
        page.get_by_label(answer, exact=True).check()
        page.get_by_role("button", name="Next").click()
        expect(page.get_by_text(following)).to_be_visible()
        page.get_by_role("button", name="Back").click()

    page.get_by_role("link", name="Review and publish").click()
    page.get_by_role("button", name="Publish version 1").click()
    page.get_by_role("link", name="Codebook").click()
    expect(page.get_by_role("row", name="keeps_off")).to_contain_text("Asked if Q1 is “No”")
    expect(page.get_by_role("row", name="keeps_off")).to_contain_text("no_stop_nearby")


def test_questions_are_reordered_by_drag_and_by_keyboard_and_that_is_undone(designer):
    page, titles = designer, designer.locator(".line > span > span")
    add(page, "Text", "Second")
    add(page, "Text", "Third")

    page.locator(".line").last.drag_to(page.locator(".line").first, target_position={"x": 40, "y": 4})
    expect(titles).to_have_text(["Third", "Do you take the bus?", "Second"])
    page.locator(".line").first.focus()
    for _ in range(2):
        page.keyboard.press("Alt+ArrowDown")
    expect(titles).to_have_text(["Do you take the bus?", "Second", "Third"])
    settled(page)
    page.keyboard.press("Control+z")
    expect(titles).to_have_text(["Do you take the bus?", "Third", "Second"])


def test_the_second_of_two_editors_is_told_and_keeps_their_words(designer):
    other = designer.context.new_page()
    other.goto(designer.url)
    other.get_by_label("Hint").fill("Any bus counts")
    expect(other.get_by_role("region", name="Preview")).to_contain_text("Any bus counts")

    designer.get_by_label("Hint").fill("City buses only")
    expect(designer.get_by_role("alert")).to_contain_text("changed the draft in the meantime")
    designer.get_by_role("button", name="Keep mine").click()
    expect(designer.get_by_role("region", name="Preview")).to_contain_text("City buses only")


def test_a_typed_rule_is_checked_at_once_and_follows_a_rename(designer):
    page = designer
    add(page, "One choice from a file", "Which stop?")
    stops = {"name": "stops.csv", "mimeType": "text/csv", "buffer": b"id;Name\n1;Harbour\n2;Market\n"}
    page.get_by_label("Attach a CSV file").set_input_files(stops)
    expect(page.get_by_role("region", name="Preview")).to_contain_text("Market")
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
