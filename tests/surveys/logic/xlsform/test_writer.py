import json
from xml.etree import ElementTree

from surveys.logic import Question, Questionnaire, Settings, Table, read_xlsform, write_xform, write_xlsform
from surveys.logic.xlsform.sheets import read_sheets
from tests.surveys.logic.forms import ask, questionnaire, workbook

SHEETS = {
    "survey": [
        [
            "type",
            "name",
            "label::en",
            "label::fr",
            "image::fr",
            "parameters",
            "disabled",
            "Reviewer",
            "bind::odk:length",
        ],
        ["begin_repeat", "r", "Row", "Ligne", "", "", "", "ok"],
        ["select_multiple l or_other", "a", "=1+1", "", "a.png", "randomize=true"],
        ["", "", "", "", "", "", "", "A remark"],
        ["no such type", "old", "Old", "", "", "", "yes"],
        ["text", "b", "<b>B</b>\nsecond line", "", "", "", "", "", "10"],
        ["end_repeat", "r"],
    ],
    "choices": [["list_name", "name", "label::en", "exclusive", "weight"], ["l", "007", "Bond", "yes", "1.50"]],
    "settings": [["form_title", "form_id", "style"], ["Poll", "poll", "pages"]],
    "Change log": [["who", "what"], ["", "First draft"]],
}


def filled(grid):
    return [{header: cell for header, cell in zip(grid[0], row, strict=False) if cell} for row in grid[1:]]


def test_every_cell_survives_import_storage_and_export():
    stored = json.dumps(read_xlsform(workbook(**SHEETS)).model_dump())

    exported = read_sheets(write_xlsform(Questionnaire.model_validate_json(stored)))

    assert {name: filled(grid) for name, grid in exported.items()} == {
        name: filled(grid) for name, grid in SHEETS.items()
    }


def test_a_designed_form_comes_back_as_it_was():
    designed = questionnaire(
        ask("integer", "age", hint={"": "Enter -99 if refused"}, missing={"-1": "dont_know", "-7": "not_applicable"}),
        ask("datetime", "when"),
        ask("select_multiple fruit", "liked"),
        languages=["Not yet translated"],
    )

    assert read_xlsform(write_xlsform(designed)) == designed


def test_the_xform_carries_our_rules_and_comes_back_to_us():
    settings = Settings(form_id="own", extra={"public_key": "KEY", "submission_url": "https://example.org"})
    liked = ask("select_multiple fruit", "liked", constraint="count-selected(.) < 3", required="Yes")
    lookups = {"t.csv": Table(columns=["name"], rows=[["å"]])}

    xform = write_xform(questionnaire(liked, settings=settings, lookups=lookups), form_id="wave-1", version="7")

    root = ElementTree.fromstring(xform.xml)
    bind = root.find(".//{*}bind[@nodeset='/data/liked']")
    assert bind.get("constraint") == "(count-selected(.) < 3) and (count-selected(.) = 1 or not(selected(., 'none')))"
    assert bind.get("required") == "true()"
    assert root.find(".//{*}data").attrib == {"id": "wave-1", "version": "7"}
    assert root.find(".//{*}submission") is None
    assert xform.files == {"t.csv": "name\r\nå\r\n".encode()}


def test_a_control_character_pasted_into_a_label_does_not_break_the_xform():
    xml = write_xform(questionnaire(ask("text", "a", "One\x0btwo"))).xml

    assert ElementTree.fromstring(xml).findtext(".//{*}input/{*}label") == "One two"


def test_a_device_gets_the_default_wording_where_a_translation_is_missing():
    half = questionnaire(
        Question(type="text", name="a", label={"en": "Name?"}), languages=["en", "fr"], choice_lists={}
    )

    assert ElementTree.fromstring(write_xform(half).xml).findtext(".//{*}translation[@lang='fr']//{*}value") == "Name?"
