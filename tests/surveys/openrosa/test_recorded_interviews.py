"""The XML that JavaRosa, ODK Collect's engine, wrote for each recorded interview."""

from datetime import date

import pytest

from surveys.logic import read_lookup
from surveys.questionnaire.engine import form_of
from surveys.questionnaire.models import Version
from tests.shared_files import shared_file
from tests.surveys.logic.recorded import RECORDS, assert_stores_the_same
from tests.surveys.logic.samples import sample


@pytest.mark.parametrize("record", RECORDS, ids=lambda record: record["form"])
def test_it_is_stored_with_the_same_values_and_no_flags(api, survey, editor, phone_in, record):
    lookups = {name: read_lookup(shared_file(f"xlsforms/{name}").read_bytes()) for name in record["lookups"]}
    definition = sample(record["form"]).model_copy(update={"lookups": lookups}).model_dump()
    version = Version.objects.create(survey_id=survey, by=editor, definition=definition)
    wave = api.post(f"/api/v1/surveys/{survey}/waves/", {"name": "One"}, format="json").json()["id"]
    phone = phone_in(wave)

    for interview in record["interviews"]:
        clock = f"{date.fromisoformat(interview['today']):%a, %d %b %Y} 12:00:00 GMT"
        assert phone.post(interview["submission"], Date=clock).status_code == 201

    stored = api.get(f"/api/v1/waves/{wave}/responses/").json()["results"][::-1]
    for response, interview in zip(stored, record["interviews"], strict=True):
        assert response["flags"] == []
        assert_stores_the_same(response["answers"], interview, form_of(version.pk))
