"""An erased respondent leaves no trace in any table or stored file."""

import io
import zipfile
from pathlib import Path
from uuid import uuid4

from django.core.files.base import ContentFile
from django.db import connection, transaction

from samplewise.erasure.repeats import erasures_in_trail, repeat_erasures
from surveys.attachments.services import attach
from surveys.fieldwork.review.models import Flag
from surveys.fieldwork.samples.models import Contact
from surveys.interviews.corrections import correct_response
from surveys.interviews.models import Response
from surveys.openrosa.models import Submission
from surveys.waves.releases import release_wave
from tests.surveys.samples import DESIGN, file_of, poll
from tests.traces import MARKER


def analyse(api, call, run_jobs, table, column):
    dataset = api.post("/api/v1/datasets/", {"file": file_of(table)}).json()["id"]
    run_jobs()
    params = {"column": column, "statistic": "proportion"}
    run = call("post", "analyses/", {"method": "survey_estimate", "dataset": dataset, "params": params})["id"]
    run_jobs()
    return run


def test_a_panel_member_is_erased_from_everywhere(
    places, erase, api, call, draw, people, respond, survey, wave, editor, run_jobs, trend
):
    people.loc[0, ["id", "name", "email"]] = [MARKER, f"Ada {MARKER}", f"{MARKER}@example.org"]
    theirs, other, third, *_ = draw(n=120)
    respond(third, trust="no", why="Slow")
    api.post(f"/api/v1/waves/{wave}/frames/", {"file": file_of(people.drop(columns="area"), "later.csv")})
    kept, response = (
        respond(other, trust="no", why="Slow"),
        Response.objects.get(pk=respond(theirs, trust="no", why=MARKER)["id"]),
    )
    correct_response(response_id=response.pk, by=editor, changes={"why": f"{MARKER}!?"}, reason=f"Said {MARKER}")
    attach(response, ContentFile(MARKER.encode(), name=f"{MARKER}.txt"))
    call("post", f"cases/{theirs['id']}/attempts/", {"key": uuid4(), "outcome": "no_answer", "note": MARKER})
    call("post", f"responses/{response.pk}/decisions/", {"verdict": "approve", "reason": MARKER})
    call("post", f"waves/{wave}/coding/", {"question": "why", "codes": {f"{MARKER}!?": "Other", "Slow": "Speed"}})
    Flag.objects.create(wave_id=wave, response_id=kept["id"], twin=response, kind="near_duplicate", evidence=MARKER)
    release_wave(wave_id=wave, by=editor)
    trend("why")
    second = call("post", f"surveys/{survey}/waves/", {"name": "Wave 2"})["id"]
    call("post", f"waves/{second}/panel/", {"earlier": wave, "preload": ["why"]})
    again = next(c for c in call("get", f"waves/{second}/cases/")["results"] if c["code"] == MARKER)
    call("post", f"cases/{again['id']}/interview/", {"key": uuid4()})
    device = call("post", f"waves/{second}/devices/", {"name": "Tablet"})["url"]
    xml = f'<data id="data"><case_id>{MARKER}</case_id><trust>no</trust><why>{MARKER}</why></data>'
    for sent in (xml, xml.replace("<trust>no", "<trust>yes")):  # The second is late, and waits for review.
        api.post(f"{device.rstrip('/')}/submission", {"xml_submission_file": file_of(sent, "a.xml")})
        call("post", f"waves/{second}/close/")
    assert [*Submission.objects.order_by("pk").values_list("status", flat=True)] == ["stored", "waiting"]
    export = call("post", f"surveys/{survey}/exports/", {"format": "csv"})["id"]
    run_jobs()
    exported = api.get(f"/api/v1/exports/{export}/").getvalue()
    if exported.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(exported))
        exported = archive.read(next(name for name in archive.namelist() if "codebook" not in name))
    run = analyse(api, call, run_jobs, exported, "why")
    assert b"example.org" not in exported
    assert places() >= {
        *("waves_case", "samples_contact", "cases_attempt", "interviews_revision", "interviews_progress"),
        *("review_flag", "review_decision", "attachments_attachment", "openrosa_submission", "uploads_upload"),
        *("trends_cachedtrend", "surveys/snapshots", "surveys/releases", "surveys/attachments"),
        *("uploads", "exports", "results"),
    }

    erase(f"responses/{response.pk}")

    assert places() == set()
    if connection.vendor == "sqlite":
        database = Path(connection.settings_dict["NAME"])
        assert all(MARKER.encode() not in each.read_bytes() for each in database.parent.glob(f"{database.name}*"))
    assert [row["n"] for row in trend("why")["estimates"]] == [2]
    assert call("get", f"waves/{wave}/")["responses"] == call("get", f"analyses/{run}/")["result"]["values"]["n"] == 2
    assert [frame["rows"] for frame in call("get", f"waves/{wave}/frames/")["results"]] == [119, 119]
    assert [each["text"] for each in call("get", f"waves/{wave}/coding/?question=why")["wordings"]] == ["Slow"]


def test_anonymous_rows_are_erased_from_an_imported_file_and_its_codebook(
    places, erase, bring, api, call, run_jobs, trend
):
    table = poll(years=[2020, 2021], n=48).assign(job=["clerk", "nurse"] * 48).sample(frac=1, random_state=1)
    table.iloc[[5, 60], -1] = [f"{MARKER} one", f"{MARKER} two"]
    bring(table, **DESIGN)
    analyse(api, call, run_jobs, table, "job")
    marked = [each.pk for each in Response.objects.with_answers() if MARKER in each.answers["job"]]
    assert places() >= {"questionnaire_question", "questionnaire_version", "uploads", "results"}

    for response in marked:
        erase(f"responses/{response}")

    assert places() == set()
    assert call("get", "datasets/")["results"][0]["rows"] == Response.objects.count() == 94
    assert {row["level"] for row in trend("job")["estimates"]} == {"clerk", "nurse"}


def test_an_erasure_is_repeated_in_an_earlier_state_of_the_site_and_only_named_in_another(places, erase, draw, people):
    people.loc[0, "name"] = MARKER
    theirs = draw(n=120)[0]
    with transaction.atomic():
        erase(f"cases/{theirs['id']}")
        trail = erasures_in_trail()
        transaction.set_rollback(True)

    assert repeat_erasures(trail, same_history=False) == (0, trail)
    assert "samples_contact" in places()
    assert repeat_erasures(trail, same_history=True) == (1, [])
    assert Contact.objects.filter(name=MARKER).count() == 0
