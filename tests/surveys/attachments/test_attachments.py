from uuid import uuid4

import pytest
from django.core.files.base import ContentFile

from samplestats import InputError
from surveys.attachments import services
from surveys.interviews.services import start_interview


@pytest.fixture
def draft(wave, collector):
    return start_interview(wave_id=wave, by=collector, key=uuid4())


@pytest.mark.parametrize("name", ["../../x.html", 'é "照片".js', "a\r\nb\0.svg", "x" * 900 + ".jpg", "", "CON"])
def test_a_file_with_any_name_comes_back_as_a_download(draft, collector, pages_as, name):
    attachment = services.attach(draft, ContentFile(b"<script>", name))

    reply = pages_as(collector).get(attachment.get_absolute_url())

    assert reply.getvalue() == b"<script>"
    assert reply["Content-Type"] == "application/octet-stream"
    assert reply["Content-Disposition"].startswith("attachment")
    assert attachment.file.name.removeprefix("surveys/attachments/").isalnum()


def test_two_files_with_one_name_are_both_kept_and_a_resend_is_not(draft):
    names = [services.attach(draft, ContentFile(content, "image.jpg")).name for content in (b"a", b"b", b"a", b"b")]

    assert names == ["image.jpg", "image-2.jpg"] * 2
    assert draft.attachments.count() == 2


def test_only_those_who_may_open_the_response_get_its_files(draft, editor, viewer, stranger, pages_as, api_as):
    attachment = services.attach(draft, ContentFile(b"a", "a.jpg"))

    for user, status in [(editor, 200), (viewer, 403), (stranger, 404)]:
        assert pages_as(user).get(attachment.get_absolute_url()).status_code == status
        assert api_as(user).get(f"/api/v1/attachments/{attachment.pk}/").status_code == status
        assert api_as(user).get(f"/api/v1/responses/{draft.pk}/attachments/").status_code == status


def test_a_collector_does_not_get_the_files_of_another(wave, editor, collector, pages_as):
    attachment = services.attach(start_interview(wave_id=wave, by=editor, key=uuid4()), ContentFile(b"a", "a.jpg"))

    assert pages_as(collector).get(attachment.get_absolute_url()).status_code == 403


def test_a_file_over_the_limit_is_refused(draft, monkeypatch):
    monkeypatch.setattr(services, "FILE_BYTES", 2**20)

    with pytest.raises(InputError, match="at most 1 MB"):
        services.attach(draft, ContentFile(bytes(2**20 + 1), "film.mp4"))


def test_files_go_with_the_answer_or_the_response_that_named_them(draft, django_capture_on_commit_callbacks):
    kept, replaced = (services.attach(draft, ContentFile(b"a", name)).file for name in ("kept.jpg", "replaced.jpg"))

    with django_capture_on_commit_callbacks(execute=True):
        services.drop_unused(draft, {"rooms": [{"photo": "kept.jpg"}]})
    assert [file.storage.exists(file.name) for file in (kept, replaced)] == [True, False]

    with django_capture_on_commit_callbacks(execute=True):
        draft.delete()
    assert not kept.storage.exists(kept.name)
