from surveys import logic
from surveys.fieldwork.samples.languages import language_called


def test_a_code_names_its_own_language_before_a_regional_kind_of_it():
    brazil, portugal = "Brasileiro (pt-BR)", "Português (pt)"
    note = logic.Question(type="note", name="hello", label={brazil: "Oi", portugal: "Olá"})
    form = logic.Form(logic.Questionnaire(languages=[brazil, portugal], items=[note]))

    assert [language_called(each, form) for each in ("pt", "pt-PT", "pt-BR", "es")] == [portugal, portugal, brazil, ""]
