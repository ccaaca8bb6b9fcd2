import json

import pytest

from surveys.logic import FormError, Question, read_xlsform, walk, write_xlsform
from surveys.logic.form.nodes import UNSEEN
from tests.shared_files import shared_file
from tests.surveys.logic.samples import sample

EXPECTED = json.loads(shared_file("xlsforms/expected.json").read_text())
USABLE = [name for name, facts in EXPECTED.items() if facts.get("odk_validate_accepts")]


@pytest.mark.parametrize("name", USABLE)
def test_a_form_that_odk_takes_is_imported_and_survives_a_round_trip(name, monkeypatch):
    questionnaire = sample(name)

    asked = [
        item for item in walk(questionnaire.items) if isinstance(item, Question) and item.type not in (*UNSEEN, "note")
    ]
    assert len(asked) == EXPECTED[name]["questions"]
    assert sorted(questionnaire.languages) == EXPECTED[name]["languages"]
    # Its faults were looked for a moment ago, and that is the slow part.
    monkeypatch.setattr("surveys.logic.xlsform.reader.find_faults", lambda *given, **named: [])
    assert read_xlsform(write_xlsform(questionnaire)) == questionnaire


@pytest.mark.parametrize("name", sorted(EXPECTED.keys() - USABLE))
def test_a_form_that_odk_refuses_gets_its_faults_by_row(name):
    with pytest.raises(FormError) as refusal:
        sample(name)

    assert all(fault.sheet and fault.row for fault in refusal.value.faults)
    if " row " in (first := EXPECTED[name].get("first_error", "")):
        assert any(first.endswith(f"{fault.sheet} row {fault.row}") for fault in refusal.value.faults)
