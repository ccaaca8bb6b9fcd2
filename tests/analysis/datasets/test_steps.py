import json

import pandas as pd
import pytest
from click.testing import CliRunner
from django.core.files.uploadedfile import SimpleUploadedFile
from scipy import stats

from analysis.datasets.models import Dataset
from analysis.datasets.steps import apply_steps
from samplestats import InputError
from samplewise.cli.analyze.command import analyze
from samplewise.tables import Table
from samplewise.tables.converting import converted

CELLS = "town\tweight\tat\r\nÉly\t1,5\t2026-03-02 09:00\r\nBath\tlost\t2026-03-02 09:20\r\nÉly\t4\t2026-03-03 09:05\r\n"


def test_pasted_cells_take_steps_that_can_be_removed_and_runs_keep_their_table(bench, api):
    dataset = bench.made("datasets/pasted", cells=CELLS)
    source = bench.get(f"datasets/{dataset}")
    assert source["columns"][0]["histogram"] == [1, 2]

    assert '1 of its cells: "lost" (row 2)' in bench.step(dataset, "retype", column="weight", to="number")
    assert bench.step(dataset, "retype", column="weight", to="number", blank_misfits=True) is None
    assert bench.step(dataset, "derive", name="double", formula="2 * weight") is None
    assert "no row" in bench.step(dataset, "filter", formula='town = "ely"')
    assert bench.post(f"datasets/{dataset}/steps", kind="filter", formula="double").status_code == 400
    assert bench.step(dataset, "filter", formula='town = "Ély" and double > 3') is None
    run = bench.run(dataset, "describe", column="double")
    steps = [f"/api/v1/datasets/{dataset}/steps/{each['id']}/" for each in bench.get(f"datasets/{dataset}")["steps"]]

    assert "Step 1 does not work" in bench.done(api.delete(steps[0]))
    assert [bench.done(api.delete(step)) for step in reversed(steps)] == [None] * 3
    assert bench.get(f"datasets/{dataset}")["columns"] == source["columns"]
    repeated = bench.made(f"analyses/{run['id']}/repeat")
    again = bench.get(f"analyses/{repeated}")
    assert again["result"]["values"]["mean"] == run["result"]["values"]["mean"] == 8


def test_steps_that_a_new_reading_breaks_can_be_removed(bench, api):
    dataset = bench.made("datasets/pasted", cells="x\n1\n2\n")
    bench.step(dataset, "derive", name="y", formula="x + 1")
    bench.made(f"datasets/{dataset}/reading", text_columns=["x"])
    broken = bench.get(f"datasets/{dataset}")

    assert (broken["ready"], broken["problem"][:6]) == (False, "Step 1")
    bench.done(api.delete(f"/api/v1/datasets/{dataset}/steps/{broken['steps'][0]['id']}/"))
    assert bench.get(f"datasets/{dataset}")["ready"]


def test_the_pages_paste_filter_by_menus_name_misfits_and_plot(pages_as, editor, run_jobs):
    pages = pages_as(editor)

    def send(path, **body):
        reply = pages.post(path, body)
        assert reply.status_code == 302, reply.context["form"].errors
        run_jobs()
        return reply.url

    page = send("/datasets/pasted/", cells=CELLS)
    send(f"{page}steps/new/retype/", column="weight", to="number")
    assert "The step was not added" in pages.get(page).text
    assert '"lost"' in pages.get(f"{page}steps/new/retype/?again").context["form"].errors["column"][0]
    send(
        f"{page}steps/new/waits/",
        column="at",
        unit="minutes",
        zone="UTC",
        weekdays=[1, 2],
        gaps="2026-03-02 12:00 to 2026-03-02",
    )
    assert Dataset.objects.get().table().frame["wait_minutes"].fillna(-1).tolist() == [-1, 20, -1]
    send(f"{page}steps/new/menu/", column="at", test="{} = {}", value="2026-03-02")
    send(f"{page}steps/new/menu/", column="wait_minutes", test="{} > {}", value="19,5")

    shown = pages.get(page).text
    assert "Kept 1 of 2 rows" in shown
    assert '<svg class="histogram"' in shown
    assert "wait_minutes by town" in pages.get(send(f"{page}plot/", x="town", y="wait_minutes")).text


@pytest.mark.parametrize(
    ("cells", "to", "expected"),
    [
        (["007", "1.5", "n/a", "1234567890123456789"], "number", [7, 1.5, None, None]),
        (["1.250", "2,5", "?"], "number", [1250, 2.5, None]),
        (["03/04/2026", "31/02/2026", "25/04/2026", "soon"], "date", ["2026-04-03", None, "2026-04-25", None]),
        (["Yes", "n", "maybe"], "yes or no", [True, False, None]),
        ([1.0, None, 2.5], "text", ["1", None, "2.5"]),
    ],
)
def test_a_corrected_type_keeps_each_cell_that_fits(cells, to, expected):
    expected = [each and pd.Timestamp(each) for each in expected] if to == "date" else expected

    assert [None if pd.isna(cell) else cell for cell in converted(pd.Series(cells), to)] == expected


@pytest.mark.parametrize(("cell", "to"), [("1.250", "number"), ("03/04/2026", "date")])
def test_a_cell_with_two_readings_is_asked_about(cell, to):
    with pytest.raises(InputError, match="can be read in two ways"):
        converted(pd.Series([cell, "?"]), to)


def test_categories_show_their_labels_and_means_use_the_codes(bench, api, tmp_path):
    frame = pd.DataFrame({"sex": [2, 2, 2, 1, 1, 1], "score": [1, 3, 9, 3, 3, 1]})
    labels = {"sex": {1: "Woman", 2: "Man"}, "score": {1: "Low", 3: "High", 9: "Refused"}}
    file = SimpleUploadedFile("coded.parquet", Table(frame, {}, labels, {"score": [9]}).to_parquet())
    bench.done(reply := api.post("/api/v1/datasets/", {"file": file}))
    dataset = reply.json()["id"]

    groups = bench.run(dataset, "describe", column="score", by="sex")["result"]["tables"]["groups"]
    shares = bench.run(dataset, "survey_estimate", column="score")["result"]["tables"]["estimates"]
    difference = bench.run(dataset, "bootstrap", column="score", statistic="difference", by="sex", groups=[1, "Man"])
    bench.step(dataset, "derive", name="high", formula='score = "High"')

    assert [(next(iter(row.values())), row["mean"]) for row in groups] == [("Woman", pytest.approx(7 / 3)), ("Man", 2)]
    assert [(row["level"], row["estimate"]) for row in shares] == [
        ("Low", pytest.approx(0.4)),
        ("High", pytest.approx(0.6)),
    ]
    (path := tmp_path / "coded.parquet").write_bytes(file.file.getvalue())
    printed = CliRunner().invoke(analyze, ["survey_estimate", str(path), "--column", "score", "--json"]).stdout
    assert json.loads(printed)["tables"]["estimates"] == shares
    assert difference["params"]["groups"] == ["Woman", "Man"]
    assert bench.get(f"datasets/{dataset}")["first_rows"][2] == ["Man", "Refused", ""]


def test_limits_in_cells_reach_a_fit_as_censored_and_no_method_takes_them_as_exact(bench, pages_as, editor):
    cells = ["310,5", "> 1.200", "<50", "", "800", "≥ 900,5", "640+", "455"]
    bands = ["<18", "18-64", "65+", "18-64"] * 2
    rows = "".join(f"{cell};{band}\n" for cell, band in zip(cells, bands, strict=True))
    dataset = bench.made("datasets/pasted", cells=f"life;age\n{rows}")
    page = pages_as(editor).get(f"/datasets/{dataset}/").text
    assert ("“life” has cells such as &gt; 1.200" in page, "“age” has" in page) == (True, False)
    assert '"18-64" (row 2)' in bench.step(dataset, "censored", column="age")

    pages_as(editor).post(f"/datasets/{dataset}/steps/new/censored/", {"column": "life"})
    bench.run_jobs()
    run = bench.run(dataset, "fit", column="life", distributions=["exponential"], resamples=0)
    _, scale = stats.expon.fit(stats.CensoredData([310.5, 800, 455], left=[50], right=[1200, 900.5, 640]), floc=0)
    assert run["result"]["tables"]["parameters"][0]["estimate"] == pytest.approx(1 / scale, rel=1e-4)
    for method, params in {"bootstrap": {"column": "life"}, "regression": {"formula": "life ~ age"}}.items():
        assert "would take as exact" in bench.post("analyses", method=method, dataset=dataset, params=params).text


def test_page_and_api_ask_which_have_not_failed(bench, pages_as, editor):
    dataset = bench.made("datasets/pasted", cells="x;k\n300;p\n500;p\n700;p\n900;q\n900;q\n")
    fit = {"column": "x", "distributions": ["exponential"], "resamples": 0}
    assert "seems to be" in bench.post("analyses", method="fit", dataset=dataset, params=fit).text

    pages, url = pages_as(editor), f"/analyses/new/fit/?dataset={dataset}"
    survivors, *others = pages.post(url, fit).context["form"].fields["still_running"].choices
    assert [label for _, label in others] == ["Those where “k” is “p”", "None: every value is exact"]
    run = pages.post(url, fit | {"still_running": survivors[0]}).url.split("/")[-2]
    bench.run_jobs()
    assert bench.get(f"analyses/{run}")["result"]["tables"]["parameters"][0]["estimate"] == pytest.approx(3 / 3300)


def test_a_workbooks_own_numbers_do_not_settle_the_decimal_mark_of_limits_typed_beside_them():
    def read(*cells, **options):
        step = {"kind": "censored", "column": "x", **options}
        return apply_steps(Table(pd.DataFrame({"x": cells})), [step])[0].frame["x"].tolist()

    assert read("988.6", "12.345", ">1200,5", ">1.200") == [988.6, 12.345, 1200.5, 1200]
    assert read("988.6", "12.345", ">1.200", decimal="comma") == [988.6, 12.345, 1200]
    assert read("988.6", "<0.5", ">1,200") == [988.6, 0.5, 1200]
    with pytest.raises(InputError, match="two ways"):
        read("988.6", ">1.200")
