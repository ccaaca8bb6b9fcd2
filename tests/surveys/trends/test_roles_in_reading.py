"""The routes for reading, weighting and releasing, for every role and for another team."""

import pytest

from tests.surveys.samples import DESIGN, poll

READ = [
    "GET surveys/{survey}/changed/",
    "GET surveys/waves/{wave}/banner/?by=sex",
    "GET surveys/waves/{wave}/tables.xlsx",
    "GET surveys/waves/{wave}/releases/",
    "GET api/v1/surveys/{survey}/changed/",
    "GET api/v1/surveys/{survey}/annotations/",
    "GET api/v1/surveys/{survey}/groupings/",
    "GET api/v1/waves/{wave}/tables/",
    "GET api/v1/waves/{wave}/tables.xlsx",
    "GET api/v1/waves/{wave}/releases/",
]
EDIT = [
    "GET surveys/{survey}/trend/annotate/?question=trust",
    "GET surveys/{survey}/trend/group/?question=trust",
    "GET surveys/{survey}/trend/group/?question=age",
    "GET surveys/{survey}/trend/comparable/?question=trust",
    "GET surveys/{survey}/trend/break/?question=trust",
    "PUT api/v1/surveys/{survey}/breaks/",
    "GET surveys/{survey}/contact-questions/",
    "GET api/v1/surveys/{survey}/contact-questions/",
    "PUT api/v1/surveys/{survey}/contact-questions/",
    "POST surveys/annotations/{annotation}/remove/",
    "POST surveys/comparable/{comparability}/withdraw/",
    "GET surveys/waves/{wave}/weighting/",
    "POST surveys/waves/{wave}/recruitment/",
    "POST surveys/waves/{wave}/releases/",
    "POST api/v1/surveys/{survey}/annotations/",
    "PUT api/v1/surveys/{survey}/groupings/",
    "POST api/v1/surveys/{survey}/comparable/",
    "DELETE api/v1/annotations/{annotation}/",
    "DELETE api/v1/comparable/{comparability}/",
    "PATCH api/v1/waves/{wave}/",
    "POST api/v1/waves/{wave}/releases/",
    "GET api/v1/waves/{wave}/weighting/",
    "PUT api/v1/waves/{wave}/weighting/",
    "POST api/v1/waves/{wave}/weighting/upload/",
]


@pytest.mark.parametrize("role", ["editor", "viewer", "collector", "stranger"])
def test_each_route_is_open_to_its_roles_alone(request, role, api, api_as, pages_as, survey, bring, waves):
    bring(poll(years=[2020, 2021], n=48).assign(how=["web"] * 48 + ["phone"] * 48), **DESIGN, mode="how")
    user, own = request.getfixturevalue(role), f"/api/v1/surveys/{survey}"
    clients = {True: api_as(user), False: pages_as(user)}
    word = {"question": "trust", "wave_from": "2020", "wave_to": "2021", "reason": "Tested"}

    for route in READ + EDIT:
        ids = {"survey": survey, "wave": waves()["2021"]}
        if "{annotation}" in route:
            ids["annotation"] = api.post(
                f"{own}/annotations/", {"date": "2021-01-01", "text": "A"}, format="json"
            ).data["id"]
        if "{comparability}" in route:
            ids["comparability"] = api.post(f"{own}/comparable/", word, format="json").data[0]["id"]
        method, path = route.format(**ids).split()
        as_json = {"format": "json"} if "api" in path and method != "GET" and "upload" not in path else {}
        status = getattr(clients["api" in path], method.lower())(f"/{path}", {}, **as_json).status_code
        if role == "editor" or (role == "viewer" and route in READ):
            assert status in ((200,) if method == "GET" else (201, 204, 302, 400)), route
        else:
            assert status == (404 if role == "stranger" else 403), route
