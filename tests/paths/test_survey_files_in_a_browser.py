import openpyxl
from playwright.sync_api import expect

from tests.looks import assert_sound
from tests.surveys.household import xlsform


def test_an_editor_corrects_a_file_imports_it_and_exports_the_wave(site, page, tmp_path):
    member = site.member()
    api = member.api()
    survey = api.post("surveys/", data={"name": "Poll"}, files={"xlsform": ("f.xlsx", xlsform())}).json()["id"]
    wave = api.post(f"surveys/{survey}/waves/", json={"name": "Spring"}).json()["id"]

    def upload(content):
        page.get_by_label("File", exact=True).set_input_files({"name": "a.csv", "mimeType": "", "buffer": content})
        page.get_by_role("button", name="Check and import").click()

    page.goto(member.link)
    page.goto(f"{site.url}/surveys/waves/{wave}/imports/")
    upload(b"trust,in\nYes,North\nYes,Nroth\n")
    expect(page.get_by_role("row", name="Line 3")).to_contain_text("is not a choice")
    assert_sound(page)
    upload(b"trust,in\nYes,North\nYes,South\n")
    expect(page.get_by_text("Imported 2 responses")).to_be_visible()

    page.goto(f"{site.url}/surveys/{survey}/exports/")
    assert_sound(page)
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    download.value.save_as(tmp_path / "poll.xlsx")

    columns = {
        name: cells for name, *cells in zip(*openpyxl.load_workbook(tmp_path / "poll.xlsx").active.values, strict=True)
    }
    assert columns["in"] == ["007", "010"]
