import pytest
from django.test import Client

from surveys.interviews.words import words_for
from surveys.logic import Language, Question
from tests.surveys.interviews.tab import Tab
from tests.surveys.logic.forms import ask, repeat, start

CODES = ["ar", "de", "es", "fa", "fr", "hi", "it", "nl", "pl", "pt", "ru", "tr", "zh"]


def words(code="", label=""):
    return words_for(Language(label, label, code, False))


@pytest.mark.parametrize("code", CODES)
def test_a_language_has_every_text_with_its_blanks(code):
    blanks = [{key: text.count("{}") for key, text in each.items()} for each in (words(code), words("en"))]

    assert (words(code)["code"], blanks[0]) == (code, blanks[1])
    assert words(code).translate(words("en")["away_no_room"]) == words(code)["away_no_room"]


def test_a_language_is_known_by_its_code_or_name_and_falls_back_to_english():
    found = words("pt-BR"), words(label="Deutsch"), words("nb", "Norsk")

    assert [each["code"] for each in found] == ["pt", "de", "en"]


@pytest.mark.parametrize(
    ("question", "typed"),
    [
        (ask("text", "q", required="yes"), ""),
        (ask("note", "q", required="yes"), ""),
        (ask("text", "q", constraint="false()"), "x"),
        (ask("select_one yes_no", "q"), "maybe"),
        (ask("select_multiple fruit", "q"), "fig none"),
        (ask("rank fruit", "q"), "fig"),
        (ask("range", "q"), "77"),
        *((ask("integer", "q"), typed) for typed in ("x", "1.000", "9" * 16, "5000")),
        *((ask("decimal", "q"), typed) for typed in ("x", "1,250")),
        *((ask("date", "q"), typed) for typed in ("x", "2026-02-30", "03/04/2026")),
        *((ask(kind, "q"), "x") for kind in ("time", "datetime", "geopoint")),
    ],
)
def test_each_message_of_the_engine_is_translated(question, typed):
    interview = start(question, repeat("rows", ask("text", "inner"), repeat_count="${q}" * (typed == "5000")))
    interview.submit({"q": typed})
    message = interview.errors["q"].message

    assert words("ru").translate(message) != message == words("en").translate(message)


def test_a_respondent_gets_their_browsers_language_right_to_left_and_can_change_it(link_to):
    english, arabic = "English (en)", "العربية (ar)"
    age = Question(type="integer", name="age", label={english: "Age?", arabic: "العمر؟"}, required="yes")
    address = link_to(age, ask("select_one yes_no", "q", or_other=True), languages=[english, arabic]).get_absolute_url()

    tab = Tab(address, Client(headers={"Accept-Language": "nb, ar-EG;q=0.8, en;q=0.5"})).press("").press()

    assert '<html lang="ar" dir="rtl">' in tab.html
    assert all(text in tab.text for text in ("العمر؟", "التالي", "هذا السؤال يحتاج إلى إجابة."))
    assert tab.fill({"age": "٤٢"}).press(f"language:{english}").value("age") == "42"
    assert "Age?" in tab.text
    assert "أخرى" in tab.press(f"language:{arabic}").press().text
