"""What an erasure leaves and lists, because it may be someone else's."""

from analysis.dashboards.models import Dashboard
from samplewise.uploads.models import Upload
from surveys.interviews.models import Response
from tests.surveys.samples import file_of
from tests.traces import MARKER


def test_titles_lose_their_name_and_what_may_be_someone_elses_is_left_and_listed(
    places, erase, api, call, draw, people, respond, wave, editor, run_jobs, pages_as
):
    name, phone = f"Zoë {MARKER}", "01632 960123"
    people["phone"], people["note"] = "", ""
    people.loc[0, "name"], people.loc[:1, "phone"], people.loc[2, "note"] = name, phone, f"Son of {name}"
    theirs, spouse, son, *_ = draw(n=120, phone="phone")
    told, hinted = (
        respond(spouse, trust="no", why=f"Ask {name.upper()}."),
        respond(son, trust="no", why=f"Mrs {MARKER}"),
    )
    respond(trust="no", why=f"{MARKER}ish is another word")
    for title in (f"{name}'s complaint", f"{MARKER} family", f"Calls to {phone}"):
        call("post", "dashboards/", {"name": title})
    api.post(f"/api/v1/waves/{wave}/frames/", {"file": file_of(f"PK\x03\x04 {name}", f"Zoë_{MARKER}.xlsx")})
    run_jobs()

    erasure = erase(f"cases/{theirs['id']}")

    left = call("get", f"erasures/{erasure}/")["left"]
    in_trail = [each for each in left if each["why"] == "in_trail"]
    assert {(each["why"], each["what"], each["where"].split(" › ")[-1]) for each in left if each not in in_trail} == {
        ("named", "Rows 1, 2 below the header", "frame.parquet"),
        ("unreadable", "The whole file, whose text names them", "[erased].xlsx"),
        ("named", "The answer to why", f"Response {told['id']}"),
        ("part", "The answer to why", f"Response {hinted['id']}"),
        ("named", "Phone number", "Case 001"),
        ("named", "A dashboard's name", f"Calls to {phone}"),
        ("part", "A dashboard's name", f"{MARKER} family"),
    }
    assert Response.objects.get(pk=told["id"]).current_revision().answers["why"] == f"Ask {name.upper()}."
    assert Dashboard.objects.order_by("pk")[0].name == "[erased]'s complaint"
    typed = [f"{name}'s complaint", f"{MARKER} family", f"Calls to {phone}", f"Zoë_{MARKER}.xlsx"]
    assert {each["what"] for each in in_trail} == {f"An entry's subject: “{title}”" for title in typed}
    assert f'href="/interviews/{told["id"]}/"' in pages_as(editor).get(f"/surveys/erasures/{erasure}/").text

    for each in left:
        status = 200 if each["why"] == "unreadable" else 409
        call("post", f"erasures/{erasure}/", {"number": each["number"]}, status=status)

    assert len(call("get", f"erasures/{erasure}/")["left"]) == len(left) - 1
    assert Upload.objects.get(filename="[erased].xlsx").original.read() == b""
    assert not places() & {"erasing_erasure", "jobs_job"}
