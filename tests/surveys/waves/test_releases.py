"""Frozen figures, their revisions, and erasure."""

from uuid import uuid4

import pandas as pd
import pytest

from surveys.interviews.corrections import correct_response
from surveys.interviews.models import Response
from surveys.waves import gathering
from surveys.waves.models import Release, Snapshot, Wave
from surveys.waves.releases import purge_responses


@pytest.fixture
def send(api, wave):
    def post(**answers):
        return api.post(f"/api/v1/waves/{wave}/responses/", {"key": uuid4(), "answers": answers}, format="json").json()[
            "id"
        ]

    return post


@pytest.fixture
def release(api, wave):
    return lambda **body: api.post(f"/api/v1/waves/{wave}/releases/", body, format="json")


def share_of_yes(api, wave, **asked):
    found = api.get(f"/api/v1/waves/{wave}/tables/", asked).json()
    return found["standing"], found["tables"][0]["estimates"][0]["estimate"]


def test_a_correction_moves_a_released_figure_only_through_a_labelled_revision(api, wave, send, release, editor, trend):
    first, *_ = (send(trust=answer) for answer in ("yes", "yes", "yes", "no"))
    assert share_of_yes(api, wave) == ("Provisional", 0.75)
    assert release().json()["id"] == release().json()["id"]

    correct_response(response_id=first, by=editor, changes={"trust": "no"}, reason="Misheard")
    assert share_of_yes(api, wave) == ("Released", 0.75)
    assert api.get(f"/api/v1/waves/{wave}/").json()["changed_since_release"]
    assert release().json()["field"] == "reason"

    release(reason="One answer was misheard")
    assert share_of_yes(api, wave) == ("Revision 1", 0.5)
    assert share_of_yes(api, wave, release=1) == ("Released", 0.75)
    assert "Wave 1 (revision 1)" in trend("trust")["notes"][0]


def test_a_purge_leaves_a_respondent_in_no_file(api, wave, send, release, django_capture_on_commit_callbacks):
    erased, *_ = [send(trust="no", why="A secret"), send(trust="yes"), send(trust="no")]
    release()
    assert share_of_yes(api, wave)[1] == pytest.approx(1 / 3)
    files = [row.file for model in (Release, Snapshot) for row in model.objects.all()]

    with django_capture_on_commit_callbacks(execute=True):
        Response.objects.filter(pk=erased).delete()
        purge_responses(Wave.objects.get(), [erased])

    assert not any(file.storage.exists(file.name) for file in files)
    assert "A secret" not in pd.read_parquet(Release.objects.get().file.path).to_csv()
    assert share_of_yes(api, wave) == ("Released", 0.5)
    assert api.get(f"/api/v1/waves/{wave}/releases/").json()["results"][0]["erased"] == 1


def test_a_snapshot_reads_only_the_responses_that_changed(send, trend, editor, monkeypatch):
    first, second, _ = [send(trust="yes"), send(trust="yes"), send(trust="no", why="Taxes")]
    trend("trust")
    read, whole = [], gathering._read
    monkeypatch.setattr(gathering, "_read", lambda ids, questions: read.extend(ids) or whole(ids, questions))

    new = send(trust="no", why=None)
    Response.objects.filter(pk=second).update(excluded=True)
    correct_response(response_id=first, by=editor, changes={"rating": "2"}, reason="Left out")

    assert [row["count"] for row in trend("trust")["estimates"]] == [1, 2]
    assert read == [first, new]
    assert (trend("why")["asked"], trend("why")["estimates"][0]["n"]) == ({"Wave 1": 2}, 1)
