"""An experiment is planned, filled in from the keyboard beside a colleague, and analysed."""

from playwright.sync_api import expect

from tests.live import finished


def test_outcomes_are_saved_as_they_are_typed_and_a_clash_is_asked_about(site, page):
    member = site.member("editor")
    api = member.api()
    params = {"design": "completely_random", "factors": {"feed": ["A", "B"]}, "replicates": 3}
    finished(api, queued := api.post("analyses/", json={"method": "design_experiment", "params": params}))
    sheet = f"analyses/{queued.json()['id']}/sheet/"
    page.goto(member.link)
    page.goto(f"{page.url}{sheet}")
    api.post(sheet, json={"outcomes": [{"unit": 2, "value": 99}]}).raise_for_status()

    page.get_by_label("Outcome of unit 1").focus()
    page.keyboard.type("12,5\n13\n\n-14\n15.25\n16\n")
    page.get_by_role("button", name="Analyse the outcomes").click()
    expect(page.get_by_label("Outcome of unit 2")).to_be_focused()
    assert [unit["response"] for unit in api.get(sheet).json()["units"]] == [12.5, 99, None, -14, 15.25, 16]

    page.get_by_role("button", name="Keep mine").click()
    page.get_by_role("button", name="Analyse the outcomes").click()
    expect(page.get_by_text("1 row with a blank is left out.")).to_be_visible(timeout=30_000)
    assert api.get(sheet).json()["units"][1]["response"] == 13
