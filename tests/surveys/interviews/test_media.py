import re

from django.test import Client

from surveys.logic import Choice
from tests.surveys.logic.forms import ask
from tests.surveys.samples import file_of

FILES = {"map.svg": b"<svg><script/></svg>", "tune.mp3": b"0123456789", "run.js": b"alert(1)"}


def test_a_respondent_gets_the_uploaded_media_and_never_as_a_page(link_to, api, api_as, collector):
    birds = [Choice(name="owl", media={"audio": {"": "tune.mp3"}}), Choice(name="jay", media={"image": {"": "run.js"}})]
    media = {"image": {"": "map.svg"}, "video": {"": "absent.mp4"}}
    link = link_to(ask("select_one birds", "bird", media=media, appearance="minimal"), choice_lists={"birds": birds})
    address, visitor = f"/api/v1/surveys/{link.wave.survey_id}/questionnaire/media/", Client()

    def upload(client, files):
        return client.post(address, {"files": [file_of(data, name) for name, data in files.items()]})

    assert [upload(api_as(collector), FILES).status_code, upload(api, {"other.png": b"x"}).status_code] == [403, 400]
    assert upload(api, FILES).json()["missing"] == ["absent.mp4"]
    page = visitor.post(link.get_absolute_url(), {"key": "0" * 32}, follow=True).text
    tags, paths = zip(*re.findall(r'<(\w+) src="(/shown/[^"]+)"', page), strict=True)
    replies = [visitor.get(path) for path in paths]

    assert tags == ("img", "audio", "img")
    assert [reply.getvalue() for reply in replies] == list(FILES.values())
    assert [reply["Content-Type"] for reply in replies] == ["image/svg+xml", "audio/mpeg", "application/octet-stream"]
    assert replies[0]["Content-Disposition"] == "attachment"
    assert replies[0]["Content-Security-Policy"].startswith("sandbox")
    for asked, sent in {"2-4": b"234", "7-": b"789", "8-99": b"89", "5-2": FILES["tune.mp3"]}.items():
        reply = visitor.get(paths[1], headers={"Range": f"bytes={asked}"})
        assert (reply.getvalue(), reply.status_code) == (sent, 206 if len(sent) < 10 else 200)
    assert visitor.get(re.sub(r"/\d+/", paths[1][6:].rsplit("/", 2)[0] + "/", paths[0])).status_code == 404
    assert upload(api, FILES).status_code == 200
    assert "version 1 were shown" in upload(api, {"map.svg": b"<svg/>"}).text
