"""A poll in two languages: what breaks its trends, and its results in either."""

import io
from zipfile import ZipFile

import pyreadstat
import pytest

from surveys.designer.documents.codebook import entries_of
from surveys.logic import Form, variables
from surveys.logic.form.texts import languages_of
from surveys.questionnaire.translations import Wording, _wording
from surveys.trends.breaks.asked import Asked
from surveys.trends.breaks.differences import in_words
from tests.analysis.dashboards.test_handing_on import text_of
from tests.surveys import panel
from tests.surveys.household import exported, new_wave
from tests.surveys.logic.forms import ask, questionnaire

ENGLISH, SPANISH = ("Trust it?", "Yes"), ("¿Confía?", "Sí")


def asked(**languages):
    """The first is the default, and `unnamed` stands for wording that names no language."""
    wordings = {name.removeprefix("unnamed"): Wording(label, {"1": yes}) for name, (label, yes) in languages.items()}
    label, yes = next(iter(languages.values()))
    return [Asked(label, [{"code": "1", "label": yes}], wordings)]


@pytest.mark.parametrize(
    ("old", "new", "found"),
    [
        (asked(en=ENGLISH, es=SPANISH), asked(en=ENGLISH, es=("¿Cree?", "Sí")), [("wording", "¿Confía?", "¿Cree?")]),
        (asked(en=ENGLISH, es=SPANISH), asked(en=ENGLISH, es=("¿Confía?", "Mucho")), [("choices", "Sí", "Mucho")]),
        (asked(en=ENGLISH, es=SPANISH), asked(es=SPANISH, en=ENGLISH), []),
        (asked(en=ENGLISH, es=SPANISH), asked(es=SPANISH), []),
        (asked(en=ENGLISH, es=("", "")), asked(en=ENGLISH, es=SPANISH), []),
        (asked(unnamed=ENGLISH), asked(en=ENGLISH, es=SPANISH), []),
        *(
            (asked(unnamed=ENGLISH, es=SPANISH), new, [("wording", "Trust it?", "Like it?")])
            for new in (asked(unnamed=("Like it?", "Yes"), es=SPANISH), asked(en=("Like it?", "Yes"), es=SPANISH))
        ),
    ],
)
def test_what_some_respondents_read_differently_is_a_difference(old, new, found):
    assert [tuple(each.values()) for each in in_words(old, new, notable=10)] == found


def test_what_or_other_adds_is_worded_as_respondents_read_it():
    written = questionnaire(
        ask("select_one fruit", "liked", or_other=True), languages=["English (en)", "Español (es)", "Twi"]
    )
    liked, specify = variables(Form(written))
    languages = languages_of(written)[-3:]

    assert [_wording(liked, each, default=False).choices["other"] for each in languages] == ["", "Otro", ""]
    assert _wording(specify, languages[1], default=False).label == "Otro, especifique."
    choices, text = entries_of(written, "es")
    assert (choices.codes[-1].label, text.wording) == ("Otro", "Otro, especifique.")


def test_results_come_in_the_language_that_is_chosen(
    api, survey, trend, run_jobs, pages_as, editor, monkeypatch, tmp_path
):
    api.patch(f"/api/v1/surveys/{survey}/", {"smallest_cell": 1}, format="json")
    interviews = [{"trust": "1", "sex": "1"}, {"trust": "2", "sex": "2"}]
    first = [("select_one trust", "trust", ENGLISH[0], SPANISH[0]), ("select_one sex", "sex", "Sex")]
    one = new_wave(api, survey, "1", panel.xlsform(first), interviews)
    api.post(f"/api/v1/waves/{one}/close/")
    monkeypatch.setitem(panel.CHOICES, "trust", {1: ("Yes", "Mucho"), 2: ("No", "No")})
    two = new_wave(api, survey, "2", panel.xlsform([first[0], (*first[1], "Sexo")]), interviews)
    api.put(f"/api/v1/waves/{two}/weighting/", {"targets": {"sex": {"Woman": 60, "Man": 40}}}, format="json")

    assert trend("trust")["breaks"][0]["differences"] == [{"what": "choices", "before": "Sí", "after": "Mucho"}]
    assert trend("sex")["breaks"] == []

    trust, sex = api.get(f"/api/v1/waves/{one}/tables/?language=es&by=sex").json()["tables"]
    assert (trust["wording"], trust["labels"], sex["wording"]) == ("¿Confía?", {"1": "Sí", "2": "No"}, "Sexo")
    assert trust["splits"][0]["labels"] == {"1": "Mujer", "2": "Hombre"}
    assert "Choose among English (en), Español (es)." in api.get(f"/api/v1/waves/{one}/tables/?language=fr").text
    book = api.get(f"/api/v1/waves/{two}/tables.xlsx?language=Español").getvalue()
    assert "trust ¿Confía? Mucho 0.6" in text_of(book)

    report = api.post("/api/v1/reports/", {"kind": "wave", "id": two, "language": "es"}, format="json").json()
    archive = ZipFile(io.BytesIO(exported(api, survey, run_jobs, format="spss", language="es")))
    text = text_of(api.get(f"/api/v1/exports/{report['id']}/").getvalue())
    assert [each for each in ("¿Confía?", "Mujer 60", "1: “Sí” 2: “Mucho”", "Woman") if each not in text] == ["Woman"]
    meta = pyreadstat.read_sav(archive.extract("responses.sav", tmp_path))[1]
    assert meta.variable_value_labels["trust"] == {1: "Sí (1) / Mucho (2)", 2: "No"}
    assert meta.column_names_to_labels["sex"] == "Sexo"

    pages = pages_as(editor)
    link = f"/surveys/{survey}/exports/?wave={one}&amp;language=Espa%C3%B1ol%20%28es%29"
    assert link in pages.get(f"/surveys/waves/{one}/?language=es").text
    form = pages.get(link.replace("&amp;", "&")).text
    assert [f'value="{value}" selected' in form for value in (one, panel.SPANISH)] == [True, True]
