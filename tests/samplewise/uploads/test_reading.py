import pytest
from django.core.files.base import ContentFile

from samplestats import InputError
from samplewise.jobs.services import cancel_job
from samplewise.uploads import services
from samplewise.uploads.services import receive, start_reading


@pytest.fixture
def upload_of(editor, team, run_jobs):
    def upload_of(text, name="sales.csv", **options):
        upload = receive(team_id=team.pk, by=editor, file=ContentFile(text.encode(), name=name), options=options)
        upload.save()
        start_reading(upload, by=editor, page="/")
        return settled(upload)

    def settled(upload):
        run_jobs()
        upload.refresh_from_db()
        return upload

    upload_of.settled = settled
    return upload_of


def test_the_preview_shows_cells_as_they_were_read(upload_of):
    upload = upload_of("code;price\n007;1.234,5678\n012;\n")

    assert upload.preview.rows == [["007", "1234.5678"], ["012", ""]]
    assert [(column["kind"], column["blanks"]) for column in upload.columns] == [("text", 0), ("number", 1)]


def test_every_doubt_is_asked_at_once_and_the_answers_settle_them(upload_of, editor, pages_as):
    upload = upload_of("day;amount\n03/04/2026;1.250\n05/06/2026;2.500\n")
    assert (upload.ready, {question["option"] for question in upload.questions}) == (False, {"decimal", "date_order"})

    pages_as(editor).post(f"/uploads/{upload.pk}/questions/", {"answer-decimal": "comma", "answer-date_order": "dmy"})

    assert upload_of.settled(upload).preview.rows == [["2026-04-03", "1250"], ["2026-06-05", "2500"]]


def test_reading_again_deletes_an_earlier_table_that_nothing_used(
    upload_of, editor, pages_as, django_capture_on_commit_callbacks
):
    upload = upload_of("score\n5\n-99\n")
    earlier = upload.table_file.name
    with django_capture_on_commit_callbacks(execute=True):
        pages_as(editor).post(f"/uploads/{upload.pk}/options/", {"read-missing_values": "-99\nunknown"})

    assert upload_of.settled(upload).table().frame["score"].sum() == 5
    assert not upload.table_file.storage.exists(earlier)


def test_a_files_name_never_becomes_a_path(upload_of):
    upload = upload_of("a\n1\n", name="..счёт <b>?.csv")

    assert (upload.ready, upload.filename) == (True, "..счёт <b>?.csv")
    assert upload.original.name.isascii()


def test_an_unknown_option_value_is_refused_by_name(upload_of):
    with pytest.raises(InputError, match=r"^decimal cannot"):
        upload_of("a\n1\n", decimal="dot")


@pytest.mark.parametrize(("who", "status"), [("admin", 200), ("viewer", 403), ("collector", 403), ("stranger", 404)])
def test_only_the_teams_editors_change_a_reading(who, status, upload_of, pages_as, request):
    upload = upload_of("a\n1\n")

    assert pages_as(request.getfixturevalue(who)).get(f"/uploads/{upload.pk}/options/").status_code == status


def test_a_reading_that_is_cancelled_at_the_last_moment_leaves_no_table(upload_of, editor, monkeypatch):
    stored, store = [], services.store_table

    def store_and_cancel(upload, table):
        store(upload, table)
        stored.append(upload.table_file.name)
        cancel_job(job_id=upload.job_id, by=editor)

    monkeypatch.setattr(services, "store_table", store_and_cancel)
    upload = upload_of("a\n1\n")

    assert not upload.ready
    assert [upload.original.storage.exists(name) for name in stored] == [False]
