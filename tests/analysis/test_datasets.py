from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from analysis.datasets.models import Dataset
from analysis.runs.models import Run


def analyse(api, dataset_id):
    body = {"method": "describe", "params": {"column": "weight"}, "dataset": dataset_id}
    return api.post("/api/v1/analyses/", body, "json")


def test_a_data_set_lists_its_columns_with_types_and_blanks(dataset, editor, api_as):
    reply = api_as(editor).get(f"/api/v1/datasets/{dataset.pk}/").json()

    assert (reply["name"], reply["ready"], reply["rows"]) == ("deliveries", True, 9)
    assert [(each["name"], each["kind"], each["blanks"]) for each in reply["columns"]] == [
        ("hours", "number", 1),
        ("depot", "text", 0),
    ]


def test_a_data_set_is_analysed_only_once_its_doubts_are_settled(editor, api_as, run_jobs):
    api, file = api_as(editor), SimpleUploadedFile("parts.csv", b"part;weight\na;1.250\nb;2.500\n")
    dataset_id = api.post("/api/v1/datasets/", {"file": file}).data["id"]

    unread = analyse(api, dataset_id)
    run_jobs()
    in_doubt = analyse(api, dataset_id)
    api.post(f"/api/v1/datasets/{dataset_id}/reading/", {"decimal": "comma"}, "json")
    run_jobs()
    settled = analyse(api, dataset_id)
    run_jobs()

    assert (unread.status_code, in_doubt.status_code) == (409, 409)
    assert "still being read" in unread.data["detail"]
    assert 'decimal is needed: column "weight"' in in_doubt.data["detail"]
    assert api.get(f"/api/v1/analyses/{settled.data['id']}/").data["result"]["values"]["mean"] == 1875


def test_an_upload_without_a_file_says_so(editor, pages_as):
    assert "file" in pages_as(editor).post("/datasets/", {"name": "Nothing"}).context["form"].errors


def test_a_data_set_can_be_renamed(dataset, editor, pages_as, api_as):
    pages_as(editor).post(dataset.get_absolute_url(), {"name": "March"})
    assert Dataset.objects.get().name == "March"
    assert api_as(editor).patch(f"/api/v1/datasets/{dataset.pk}/", {"name": "May"}, "json").data["name"] == "May"


def test_deleting_a_data_set_takes_its_analyses_and_files(
    run, dataset, describe, run_jobs, editor, api_as, django_capture_on_commit_callbacks
):
    files = [dataset.upload.original.name, run.table_file.name, run.result_file.name]
    describe()
    assert api_as(editor).delete(f"/api/v1/datasets/{dataset.pk}/").status_code == 409
    assert all(map(default_storage.exists, files))

    run_jobs()
    with django_capture_on_commit_callbacks(execute=True):
        assert api_as(editor).delete(f"/api/v1/datasets/{dataset.pk}/").status_code == 204

    assert not Run.objects.exists()
    assert not any(map(default_storage.exists, files))


def test_an_earlier_reading_is_kept_for_as_long_as_an_analysis_needs_it(
    run, dataset, editor, api_as, run_jobs, django_capture_on_commit_callbacks
):
    api = api_as(editor)
    with django_capture_on_commit_callbacks(execute=True):
        assert api.post(f"/api/v1/datasets/{dataset.pk}/reading/", {"decimal": "comma"}, "json").status_code == 202
        run_jobs()
    assert default_storage.exists(run.table_file.name)

    with django_capture_on_commit_callbacks(execute=True):
        assert api.delete(f"/api/v1/analyses/{run.pk}/").status_code == 204
    assert not default_storage.exists(run.table_file.name)
