"""Erasing a person from data sets, and from the formulas, parameters and pins that name them."""

import numpy as np
import pandas as pd
from django.apps import apps
from django.core.files.storage import default_storage

from analysis.dashboards.models import Pin
from analysis.datasets.models import Dataset
from analysis.runs.models import Run
from analysis.runs.wording import Wording
from samplewise.backups.rows import files_named_in
from samplewise.erasure import Mentions, Person
from samplewise.uploads.models import Upload
from samplewise.uploads.services import read_again, read_original
from surveys.interviews.models import Response
from tests.surveys.samples import DESIGN, file_of, poll, workbook_of_tables
from tests.traces import MARKER


def test_data_sets_lose_them_even_if_unread_and_keep_the_sheets_and_analyses_that_never_had_them(
    places, erase, api, call, draw, people, editor, run_jobs
):
    people.loc[0, "email"] = f"{MARKER}@example.org"
    theirs, scores = draw(n=120)[0], people[["email"]].assign(x=range(120))
    book = workbook_of_tables(old=scores[10:15], new=scores[:4])
    kept, moved = (
        api.post("/api/v1/datasets/", {"file": file_of(book, "book.xlsx"), "sheet": "old"}).json()["id"] for _ in "12"
    )
    api.post("/api/v1/datasets/", {"file": file_of(people[:3].assign(seen="01/02/2020"), "unsure.csv")})
    run_jobs()
    run = call("post", "analyses/", {"method": "describe", "dataset": moved, "params": {"column": "x"}})["id"]
    read_again(upload_id=Dataset.objects.get(pk=moved).upload_id, by=editor, options={"sheet": "new"})
    run_jobs()
    assert Upload.objects.get(filename="unsure.csv").questions

    erase(f"cases/{theirs['id']}")

    assert places() == set()
    assert [name for name in files_named_in(apps.get_models()) if not default_storage.exists(name)] == []
    for table in (Dataset.objects.get(pk=kept).table().frame, Run.objects.get(pk=run).data()):
        assert table["x"].tolist() == [10, 11, 12, 13, 14]
    assert Dataset.objects.get(pk=moved).table().frame["x"].tolist() == [1, 2, 3]
    assert read_original(Upload.objects.get(filename="unsure.parquet")).frame["email"].tolist() == [*people.email[1:3]]


def test_their_name_goes_from_formulas_parameters_and_pins_and_what_others_share_stays(
    places, erase, bring, api, call, run_jobs, survey
):
    name, table = f"Zoë {MARKER}", poll(years=[2020, 2021], n=12)
    table = table.assign(name=["Al Bo", "Cy Do"] * 12, address=["1 High St", "2 Low St"] * 12)
    table.loc[0, "name"] = name
    bring(table, **DESIGN)
    dataset = api.post("/api/v1/datasets/", {"file": file_of(table)}).json()["id"]
    formulas = [
        f'name != "{name.upper()}" or address = "1 High St" or contains(name, "{MARKER}") or contains(address, "High")',
        f'if(address = "1 High St", "{name}", "other")',
    ]
    for step in ({"kind": "filter", "formula": formulas[0]}, {"kind": "derive", "name": "who", "formula": formulas[1]}):
        run_jobs()
        call("post", f"datasets/{dataset}/steps/", step)
    run_jobs()
    params = {"column": "who", "targets": {"who": {name: 0.5, "other": 0.5}}}
    run = call("post", "analyses/", {"method": "survey_estimate", "dataset": dataset, "params": params})["id"]
    board = call("post", "dashboards/", {"name": "Trust"})["id"]
    for where in (f"name:{name}", "address:1 High St"):
        pin = {"kind": "trend", "survey": survey, "question": "trust", "where": [where], "title": "Trust"}
        call("post", f"dashboards/{board}/pins/", pin)
    run_jobs()
    assert places() >= {"datasets_dataset", "runs_run", "dashboards_pin", "results"}

    erase(f"responses/{next(each.pk for each in Response.objects.with_answers() if each.answers['name'] == name)}")

    assert places() == set()
    assert Dataset.objects.get().steps[0]["formula"] == formulas[0].replace(name.upper(), "[erased]").replace(
        MARKER, "[erased]"
    )
    assert call("get", f"analyses/{run}/")["result"]["values"]["n"] == Dataset.objects.get().rows == 23
    assert [pin.source["where"][0]["codes"] for pin in Pin.objects.all()] == [["[erased]"], ["1 High St"]]


def test_a_word_goes_from_a_formula_only_where_it_picks_them_alone():
    people = pd.DataFrame({"surname": ["Young", "Olde"], "phone": ["07700900123", "07700900456"]})
    mentions = Mentions.of(Person(1, [], names={"Young"}, details={"07700900123"}))

    def scrubbed(formula):
        wording = Wording([{"formula": formula}], [], mentions)
        wording.compare(people, np.array([True, False]))
        return wording.theirs_alone.scrubbed(formula)

    for same in ('if(age < 30, "Young", "Old")', 'contains(phone, "07700")'):
        assert scrubbed(same) == same
    assert scrubbed('surname != "Young"') == 'surname != "[erased]"'
    assert scrubbed('not contains(`phone`, "07700900123")') == 'not contains(`phone`, "[erased]")'
