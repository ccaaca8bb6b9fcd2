from django.urls import reverse


def test_a_stranger_can_neither_list_nor_analyse_anothers_data(run, stranger, viewer, api_as):
    body = {"method": "describe", "params": {"column": "hours"}, "dataset": run.dataset_id}

    assert [api_as(stranger).get(f"/api/v1/{each}/").data["results"] for each in ("datasets", "analyses")] == [[], []]
    assert [api_as(user).post("/api/v1/analyses/", body, "json").status_code for user in (stranger, viewer)] == [
        404,
        403,
    ]


def test_a_viewer_gets_nothing_row_level(run, viewer, editor, pages_as, api_as):
    call, page = f"/api/v1/analyses/{run.pk}/", run.get_absolute_url()

    def seen(user):
        api, pages = api_as(user), pages_as(user)
        return [
            "outliers" in api.get(call).data["result"]["tables"],
            "params" in api.get(call).data,
            "box_plot" in api.get(f"{call}charts/").data,
            api.get(f"{call}tables/outliers/").status_code == 200,
            "table=outliers" in pages.get(page).text,
            pages.get(page, {"table": "outliers"}).status_code == 200,
        ]

    assert all(seen(editor))
    assert not any(seen(viewer))

    type(run).objects.update(for_editors_alone=True, summary="All lie from 7391 up.")
    served = [api_as(viewer).get(path).content.decode() for path in (call, "/api/v1/analyses/")]
    served += [pages_as(viewer).get(path).text for path in (page, reverse("runs:list"))]
    assert ["7391" in text for text in served] == [False] * 4
    assert not pages_as(viewer).get(reverse("runs:list"), {"q": "7391"}).context["page"]
    assert api_as(viewer).get(call).data["result"]["values"] == {}
    assert all(seen(editor))


def test_a_viewer_gets_no_group_of_one_nor_a_quantile_near_an_end(upload, run_jobs, editor, viewer, api_as):
    dataset = upload(
        "pay,grade,site\n" + "".join(f"{n},{n % 2},{'AB'[n % 3 > 0]}\n" for n in range(101, 140)) + "7391,2,A"
    )
    run_jobs()

    def tables(method, **params):
        body = {"method": method, "params": params, "dataset": dataset.pk}
        made = api_as(editor).post("/api/v1/analyses/", body, "json").data["id"]
        run_jobs()
        return api_as(viewer).get(f"/api/v1/analyses/{made}/").data["result"]["tables"]

    def seen(*quantiles):
        found = tables("survey_estimate", column="pay", statistic="quantile", quantiles=quantiles)
        return [row["estimate"] for row in found.get("estimates", [])]

    assert (seen(0.25, 0.5, 0.75), seen(0.99), seen(0.5, 0.525)) == ([110, 120, 130], [], [])
    assert not tables("survey_estimate", column="pay", statistic="mean", by=["grade"])
    assert not tables("anova", formula="pay ~ grade")
    assert tables("regression", formula="pay ~ grade + site")
    assert "7,391" not in api_as(viewer).get("/api/v1/analyses/").content.decode()
    assert "7,391" in api_as(editor).get("/api/v1/analyses/").content.decode()


def test_a_viewer_does_not_see_a_refusal_which_may_quote_a_cell(describe, run_jobs, viewer, pages_as, api_as):
    run = describe(column="depot")
    run_jobs()

    assert pages_as(viewer).get(run.get_absolute_url()).status_code == 404
    assert api_as(viewer).get("/api/v1/analyses/").data["results"] == []
