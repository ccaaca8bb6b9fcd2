import base64
import hashlib
import json
import zlib
from xml.etree import ElementTree

from django.test import Client

from samplewise.accounts.models import Membership
from surveys import logic
from surveys.attachments.models import Attachment
from surveys.questionnaire.models import Version
from surveys.waves.services import ask_latest_version
from tests.surveys.openrosa.phone import entries, filled, multipart
from tests.surveys.samples import QUESTIONS, file_of, small_xlsform


def md5(content):
    return f"md5:{hashlib.md5(content).hexdigest()}"


def test_the_list_names_the_form_by_the_hash_id_and_version_of_the_bytes_served(phone):
    listing, form = phone.client.get(f"{phone.url}/formList"), phone.client.get(phone.form["downloadUrl"])

    instance = ElementTree.fromstring(form.content).find(".//{*}instance")[0]
    assert listing["Content-Type"] == "text/xml; charset=utf-8"
    assert ElementTree.fromstring(listing.content).tag == "{http://openrosa.org/xforms/xformsList}xforms"
    assert phone.form["hash"] == md5(form.content)
    assert (phone.form["formID"], phone.form["version"]) == (instance.get("id"), instance.get("version"))
    assert "manifestUrl" not in phone.form
    assert entries(phone.client.get(f"{phone.url}/formList?formID=another")) == []


def test_the_manifest_lists_each_lookup_file_with_its_hash(wave, phone_in):
    version = Version.objects.get()
    version.definition["lookups"] = {"towns & more.csv": {"columns": ["name"], "rows": [["Ås"]]}}
    version.save()
    phone = phone_in(wave)

    reply = phone.client.get(phone.form["manifestUrl"])

    (entry,) = entries(reply)
    content = phone.client.get(entry["downloadUrl"]).getvalue()
    assert ElementTree.fromstring(reply.content).tag == "{http://openrosa.org/xforms/xformsManifest}manifest"
    assert (entry["filename"], entry["hash"]) == ("towns & more.csv", md5(content))
    assert content.decode().split() == ["name", "Ås"]


def test_pictures_join_the_manifest_once_they_are_uploaded(api, wave, phone_in, pages_as, editor):
    version = Version.objects.get()
    version.definition["items"][0]["media"] = {"image": {"": "Town & hall.png"}, "audio": {"": "ask.mp3"}}
    version.save()
    phone, media = phone_in(wave), f"waves/{wave}/media/"
    assert entries(phone.client.get(phone.form["manifestUrl"])) == []
    assert api.post(f"/api/v1/{media}", {"files": [file_of(b"x", "other.png")]}).status_code == 400

    reply = api.post(f"/api/v1/{media}", {"files": [file_of(b"old", "town & hall.PNG")]})
    page = pages_as(editor).post(f"/surveys/{media}", {"files": [file_of(b"new", "Town & hall.png")]}, follow=True)

    (entry,) = entries(phone.client.get(phone.form["manifestUrl"]))
    assert (reply.json()["missing"], page.content.count(b"Missing")) == (["ask.mp3"], 1)
    assert (entry["filename"], entry["hash"]) == ("Town & hall.png", md5(b"new"))
    assert phone.client.get(entry["downloadUrl"]).getvalue() == b"new"


def test_every_reply_carries_the_version_and_none_redirects(phone):
    client, url = phone.client, phone.url
    replies = [
        (200, client.get(url)),
        (200, client.get(f"{url}/formList")),
        (204, client.head(f"{url}/submission")),
        (201, phone.send()),
        (400, phone.post("<data>")),
        (400, client.post(f"{url}/submission", {"other": "1"})),
        (400, client.post(f"{url}/submission", "{}", "application/json")),
        (403, client.get(f"{url}x/formList")),
        (404, client.get(f"{url}/nothing")),
        (404, client.get(f"{url}/forms/999/form.xml")),
        (413, client.post(f"{url}/submission", CONTENT_LENGTH=str(2**31))),
    ]

    assert [(reply.status_code, reply["X-OpenRosa-Version"]) for _, reply in replies] == [
        (s, "1.0") for s, _ in replies
    ]
    assert int(replies[2][1]["X-OpenRosa-Accept-Content-Length"]) >= 10_000_000
    assert ElementTree.fromstring(replies[3][1].content).tag == "{http://openrosa.org/http/response}OpenRosaResponse"


def test_the_qr_code_holds_the_settings_as_collect_reads_them(phone_in, wave, collector):
    phone = phone_in(wave, interviewer="Collector")

    settings = json.loads(zlib.decompress(base64.b64decode(phone.settings)))

    assert settings["general"]["server_url"] == phone.url
    assert settings["general"]["metadata_username"] == "collector"
    assert settings["admin"] == {}
    assert not phone.url.endswith("/")


def test_a_revoked_address_stops_working_and_leaves_the_others(api, phone, phone_in, wave, responses):
    other = phone_in(wave)
    phone.send()

    assert api.delete(f"/api/v1/devices/{phone.id}/").status_code == 204

    assert phone.post(filled(phone.form, 2)).status_code == 403
    assert phone.client.get(phone.form["downloadUrl"]).status_code == 403
    other.send(3)
    assert len(responses()) == 2


def test_an_address_stops_working_when_its_interviewer_leaves(phone_in, wave, collector):
    phone = phone_in(wave, interviewer="collector")

    Membership.objects.filter(user=collector).delete()

    assert phone.client.get(f"{phone.url}/formList").status_code == 403


def test_a_new_version_gets_a_new_label_and_the_old_one_is_still_taken(api, survey, wave, phone, editor, responses):
    xlsform = small_xlsform([*QUESTIONS, ["text", "job", "Your job?", "yes"]])
    api.post(f"/api/v1/surveys/{survey}/questionnaire/", {"xlsform": file_of(xlsform, "form.xlsx")})
    Version.objects.filter(number=None).update(definition=relabelled(xlsform, phone.form["version"]))
    ask_latest_version(wave_id=wave, by=editor)

    (new,) = phone.forms()
    phone.send(1)
    phone.post(filled(new, 2, more="<job>Baker</job>"))

    assert new["formID"] == phone.form["formID"]
    assert new["version"] != phone.form["version"]
    assert [(each["answers"].get("job"), each["flags"]) for each in responses()] == [("Baker", []), (None, [])]


def relabelled(xlsform, version):
    questionnaire = logic.read_xlsform(xlsform)
    questionnaire.settings.version = version
    return questionnaire.model_dump()


def test_a_post_that_is_cut_short_stores_nothing_and_leaves_no_file(phone, responses, settings):
    folder = settings.MEDIA_ROOT / "surveys/attachments"
    before = set(folder.glob("*"))
    body, content_type = multipart(filled(phone.form), {"a.jpg": b"a", "b.jpg": bytes(500)})

    reply = phone.client.generic("POST", f"{phone.url}/submission", body[:-200], content_type)

    assert reply.status_code == 400
    assert (responses(), Attachment.objects.count(), set(folder.glob("*"))) == ([], 0, before)


def test_a_failure_is_logged_without_the_secret(phone, monkeypatch, caplog):
    monkeypatch.setattr("surveys.openrosa.protocol.form_for_devices", lambda version: 1 / 0)

    reply = Client(raise_request_exception=False).get(f"{phone.url}/formList")

    assert (reply.status_code, reply["X-OpenRosa-Version"]) == (500, "1.0")
    assert "/formList" in caplog.text
    assert phone.url.rpartition("/")[2] not in caplog.text
