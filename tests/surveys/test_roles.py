"""The routes of surveys, imports and waves, for every role and for another team."""

import re
from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.surveys.samples import DESIGN, poll

EDIT, READ, COLLECT = {"editor"}, {"editor", "viewer"}, {"editor", "collector"}
ROUTES = {
    "GET surveys/": READ,
    "GET surveys/new/": EDIT,
    "GET surveys/<survey>/": READ,
    "GET surveys/<survey>/settings/": EDIT,
    "GET surveys/<survey>/questionnaire/": EDIT,
    "GET surveys/<survey>/trend/": READ,
    "GET surveys/<survey>/imports/": EDIT,
    "GET surveys/imports/<import>/": EDIT,
    "GET surveys/<survey>/waves/new/": EDIT,
    "GET surveys/waves/<wave>/": READ,
    "POST surveys/waves/<wave>/close/": EDIT,
    "POST surveys/waves/<wave>/reopen/": EDIT,
    "POST surveys/waves/<wave>/publish/": EDIT,
    "GET surveys/waves/<wave>/responses/": COLLECT,
    "GET interviews/": COLLECT,
    "POST interviews/start/<wave>/": COLLECT,
    "GET interviews/<response>/": EDIT,
    "POST interviews/<response>/": EDIT,
    "POST interviews/<response>/discard/": EDIT,
    "GET api/v1/surveys/": READ,
    "POST api/v1/surveys/": EDIT,
    "GET api/v1/surveys/<survey>/": READ,
    "PATCH api/v1/surveys/<survey>/": EDIT,
    "POST api/v1/surveys/<survey>/questionnaire/": EDIT,
    "GET api/v1/surveys/<survey>/questions/": READ,
    "GET api/v1/surveys/<survey>/waves/": READ,
    "POST api/v1/surveys/<survey>/waves/": EDIT,
    "GET api/v1/waves/<wave>/": READ | COLLECT,
    "POST api/v1/waves/<wave>/close/": EDIT,
    "POST api/v1/waves/<wave>/reopen/": EDIT,
    "POST api/v1/waves/<wave>/publish/": EDIT,
    "GET api/v1/waves/<wave>/responses/": COLLECT,
    "POST api/v1/waves/<wave>/responses/": COLLECT,
    "GET api/v1/responses/<response>/": EDIT,
    "GET api/v1/surveys/<survey>/imports/": EDIT,
    "POST api/v1/surveys/<survey>/imports/": EDIT,
    "GET api/v1/imports/<import>/": EDIT,
    "POST api/v1/imports/<import>/retry/": EDIT,
    "GET api/v1/surveys/<survey>/trend/": READ,
}


@pytest.mark.parametrize("role", ["editor", "viewer", "collector", "stranger"])
def test_each_route_is_open_to_its_roles_alone(request, role, api, api_as, pages_as, survey, wave, bring):
    sent = api.post(f"/api/v1/waves/{wave}/responses/", {"key": uuid4(), "answers": {"trust": "no"}}, format="json")
    ids = {"survey": survey, "wave": wave, "response": sent.json()["id"], "import": bring(poll(), **DESIGN)["import"]}
    user = request.getfixturevalue(role)
    clients = {True: api_as(user), False: pages_as(user)}

    for route, allowed in ROUTES.items():
        method, path = route.replace("<", "{").replace(">", "}").split()
        data = {"question": "trust"} if "trend" in path else {}
        as_json = {"format": "json"} if method != "GET" and re.search(r"api.*(responses|retry|\})/$", path) else {}
        status = getattr(clients["api" in path], method.lower())("/" + path.format(**ids), data, **as_json).status_code
        if role == "stranger":
            assert status == 404 or "{" not in path, route
        else:
            assert status in ((200, 202, 302, 400, 409) if role in allowed else (403,)), route
            assert status == 200 or method != "GET" or role not in allowed, route


def test_no_page_asks_the_database_more_for_more_waves(bring, pages_as, editor, survey):
    pages = pages_as(editor)

    def queries():
        counts = []
        for path in ("/", "/surveys/", f"/surveys/{survey}/", f"/surveys/{survey}/trend/?question=trust&by=sex"):
            pages.get(path)
            with CaptureQueriesContext(connection) as made:
                assert pages.get(path).status_code == 200
            counts.append(len(made))
        return counts

    bring(poll(years=[2010, 2011], n=48), **DESIGN)
    few = queries()
    bring(poll(years=range(2012, 2020), n=48), **DESIGN)
    assert queries() == few
