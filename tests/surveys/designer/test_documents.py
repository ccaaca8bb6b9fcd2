import subprocess

from surveys.logic.xlsform.sheets import read_sheets
from tests.programs import program


def text_of(pdf):
    done = subprocess.run([program("pdftotext"), "-", "-"], input=pdf.getvalue(), capture_output=True, check=True)
    return " ".join(done.stdout.decode().split())


def test_the_paper_gives_its_routing_in_words_and_in_any_language(ada):
    ada.edit("update", item=ada.edit("group", item="age", kind="repeat"), fields={"relevant": "${why} != ''"})
    ada.edit("add_language", written_in="English (en)", language="Français (fr)")
    ada.edit("translate", language="Français (fr)", texts={"why/label": "#panic() Pourquoi", "trust/choice/no": "Non"})

    english, french = (text_of(ada.get("versions/draft/files/questionnaire.pdf", language=code)) for code in ("", "fr"))
    assert "Ask only if Q1 is “No”. Otherwise go to the rule above Q3." in english
    assert "Ask Q3 only if Q2 is answered. Otherwise go to the end. Repeat Q3 as needed" in english
    assert "Ask only if Q1 is “Non”" in french
    assert "#panic() Pourquoi" in french


def test_a_comparison_of_codes_is_worded_as_the_choices_that_pass(ada):
    ada.add("scale", "rating")
    ada.add("text", "gripe", relevant="${rating} <= 2")

    last = ada.get("versions/draft/codebook/").json()["results"][-1]
    assert last["asked_if"] == "Q4 is “Very dissatisfied” or “Somewhat dissatisfied”"


def test_the_codebook_has_codes_marks_and_who_is_asked(ada):
    ada.edit("update", item="age", fields={"constraint": ". >= 18", "label": {"": "=1+1"}})
    ada.edit("update", item="age", fields={"missing": {"-99": "refused"}})
    sheets = read_sheets(ada.get("versions/draft/files/codebook.xlsx").getvalue())

    assert sheets["Variables"][2:] == [
        ["why", "Q2", "why?", "Text", "", "Q1 is “No”"],
        ["age", "Q3", "=1+1", "Whole number", "", "", "lowest 18"],
    ]
    assert sheets["Codes"][1:] == [["trust", "yes", "Yes"], ["trust", "no", "No"], ["age", "-99", "", "Refused"]]


def changes(designer, version, since):
    found = designer.get(f"versions/{version}/since/{since}/").json()["results"]
    return {(each["name"], one["sort"], one["before"], one["after"]) for each in found for one in each["details"]}


def test_a_comparison_finds_each_change_and_no_other(ada):
    ada.add("date", "moved")
    ada.publish()
    choices = [{"name": "yes", "label": {"": "Yes"}}, {"name": "no", "label": {"": "No"}}, {"label": {"": "Partly"}}]
    ada.edit("update", item="trust", name="faith", choices=choices)
    ada.edit("update", item="age", fields={"label": {"": "How old?"}, "relevant": "${faith} = 'yes'"})
    ada.edit("delete", item="moved")
    ada.add("text", "remark")
    expected = {
        ("faith", "renamed", "trust", "faith"),
        ("faith", "choices", "", "Partly"),
        ("age", "wording", "age?", "How old?"),
        ("age", "logic", "", "Q1 is “Yes”"),
        ("moved", "removed", "Date", ""),
        ("remark", "added", "", "Text"),
    }

    assert changes(ada, "draft", 1) == expected
    ada.publish()
    assert changes(ada, 2, 1) == expected
    ada.edit("move", item="remark", to="before", target="faith")
    assert changes(ada, "draft", 2) == {("remark", "moved", "Q4", "Q1")}
