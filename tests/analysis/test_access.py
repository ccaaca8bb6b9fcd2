import pytest

FOR_EDITORS = [
    "GET datasets/{dataset}/",
    "GET analyses/{run}/data/",
    "POST analyses/{run}/repeat/",
    "POST analyses/{run}/latest/",
]
PAGES_FOR_EDITORS = [
    "GET analyses/new/describe/?dataset={dataset}",
    "POST analyses/new/describe/?dataset={dataset}",
    "GET analyses/new/describe/?like={run}",
    "GET methods/?dataset={dataset}",
    "POST datasets/{dataset}/",
    "POST datasets/{dataset}/delete/",
    "POST analyses/{run}/delete/",
]
CALLS_FOR_EDITORS = [
    "POST datasets/{dataset}/reading/",
    "DELETE datasets/{dataset}/",
    "DELETE analyses/{run}/",
]


@pytest.fixture
def statuses(run, viewer, collector, stranger, editor):
    def of(client_for, root, route):
        verb, path = route.format(run=run.pk, dataset=run.dataset_id).split()
        users = (viewer, collector, stranger, editor)
        return [client_for(user).generic(verb, root + path).status_code for user in users]

    return of


@pytest.mark.parametrize("route", FOR_EDITORS + PAGES_FOR_EDITORS)
def test_pages_with_records_or_changes_are_for_editors(statuses, pages_as, route):
    *others, editor = statuses(pages_as, "/", route)

    assert others == [403, 403, 404]
    assert editor in (200, 302)


@pytest.mark.parametrize("route", FOR_EDITORS + CALLS_FOR_EDITORS)
def test_calls_with_records_or_changes_are_for_editors(statuses, api_as, route):
    *others, editor = statuses(api_as, "/api/v1/", route)

    assert others == [403, 403, 404]
    assert editor in (200, 202, 204)


def test_results_are_for_viewers_too(statuses, pages_as, api_as):
    for path in ("", "?table=groups"):
        assert statuses(pages_as, "/", f"GET analyses/{{run}}/{path}") == [200, 403, 404, 200]
    for path in ("", "charts/", "tables/groups/"):
        assert statuses(api_as, "/api/v1/", f"GET analyses/{{run}}/{path}") == [200, 403, 404, 200]


def test_lists_and_examples_follow_the_role(statuses, pages_as, api_as):
    for client_for, root, queued in [(pages_as, "/", 302), (api_as, "/api/v1/", 202)]:
        assert statuses(client_for, root, "GET analyses/") == [200, 403, 200, 200]
        assert statuses(client_for, root, "GET datasets/") == [403, 403, 200, 200]
        assert statuses(client_for, root, "POST methods/describe/example/") == [403, 403, queued, queued]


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


def test_a_viewer_does_not_see_a_refusal_which_may_quote_a_cell(describe, run_jobs, viewer, pages_as, api_as):
    run = describe(column="depot")
    run_jobs()

    assert pages_as(viewer).get(run.get_absolute_url()).status_code == 404
    assert api_as(viewer).get("/api/v1/analyses/").data["results"] == []
