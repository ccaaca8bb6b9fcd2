"""Every route of links, pilots, paper and corrections, for every role and for another team."""

import re
from uuid import uuid4

import pytest

from surveys.interviews import urls
from surveys.links import api as links_api
from surveys.links import views as links
from surveys.links.services import create_link
from surveys.paper import api as paper_api
from surveys.paper import views as paper
from surveys.paper.services import start_second_entry, submit_first_entry
from surveys.pilots import api as pilots_api
from surveys.pilots import views as pilots
from surveys.pilots.services import start_pilot

EDIT, COLLECT = {"editor"}, {"editor", "collector"}
PUBLIC = {"s/<slug:secret>/", "answer/<response>/<slug:secret>/"}
ROUTES = {
    "GET interviews/<response>/correct/": EDIT,
    "GET surveys/waves/<wave>/public-links/": EDIT,
    "GET surveys/public-links/<link>/qr.png": EDIT,
    "GET api/v1/public-links/<link>/qr/": EDIT,
    "POST surveys/public-links/<link>/revoke/": EDIT,
    "GET surveys/<survey>/pilots/": EDIT,
    "GET surveys/<survey>/pilots/new/": COLLECT,
    "GET interviews/pilots/<pilot>/": EDIT,
    "POST surveys/<survey>/pilots/clear/": EDIT,
    "GET surveys/waves/<wave>/paper/": COLLECT,
    "GET surveys/paper/<paper>/settle/": EDIT,
    "GET interviews/second-entries/<entry>/": EDIT,
    "POST interviews/second-entries/<entry>/discard/": EDIT,
    "GET api/v1/waves/<wave>/public-links/": EDIT,
    "POST api/v1/waves/<wave>/public-links/": EDIT,
    "POST api/v1/public-links/<link>/revoke/": EDIT,
    "GET api/v1/surveys/<survey>/pilots/": EDIT,
    "POST api/v1/surveys/<survey>/pilots/": COLLECT,
    "DELETE api/v1/surveys/<survey>/pilots/": EDIT,
    "GET api/v1/waves/<wave>/paper-forms/": EDIT,
    "POST api/v1/waves/<wave>/paper-forms/": COLLECT,
    "POST api/v1/waves/<wave>/second-entries/": COLLECT,
    "GET api/v1/paper-forms/<paper>/differences/": EDIT,
    "POST api/v1/paper-forms/<paper>/differences/": EDIT,
}


def test_the_table_has_every_route():
    pages = [str(route.pattern) for part in (urls, links, paper, pilots) for route in part.urlpatterns]
    api = [f"api/v1/{route.pattern}" for part in (links_api, paper_api, pilots_api) for route in part.urlpatterns]

    assert {re.sub("int:|_id", "", path) for path in pages + api} == {route.split()[1] for route in ROUTES} | PUBLIC


@pytest.mark.parametrize("role", ["editor", "viewer", "collector", "stranger"])
def test_each_route_is_open_to_its_roles_alone(request, role, editor, api_as, pages_as, survey, wave):
    form = submit_first_entry(wave_id=wave, by=editor, number="1", answers={"trust": "no"})
    ids = {
        "survey": survey,
        "wave": wave,
        "response": form.response_id,
        "paper": form.pk,
        "entry": start_second_entry(wave_id=wave, by=editor, number="1").pk,
        "link": create_link(wave_id=wave, by=editor, name="Poster").pk,
        "pilot": start_pilot(survey_id=survey, by=editor, key=uuid4()).pk,
    }
    user = request.getfixturevalue(role)
    api, pages = api_as(user), pages_as(user)
    history = {f"{method} api/v1/responses/<response>/revisions/": EDIT for method in ("GET", "POST")}

    for route, allowed in (ROUTES | history).items():
        method, path = route.replace("<", "{").replace(">", "}").format(**ids).split()
        status = (api if "api" in path else pages).generic(method, f"/{path}").status_code
        granted = (200,) if method == "GET" else (200, 204, 302, 400)
        assert status in (granted if role in allowed else (404,) if role == "stranger" else (403,)), route
