"""Every route of fieldwork, for every role and for another team."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from surveys.fieldwork import api_urls, urls

FOR_COLLECTORS = {"cases/", "api/v1/waves/{wave}/cases/"}
FOR_THEIR_CASES = re.compile(r"(api/v1/)?cases/\{case\}/(interview/|contact/|attempts/)?")


def routes():
    pages = [(str(each.pattern), ["get", "post"]) for each in urls.urlpatterns if "secret" not in str(each.pattern)]
    calls = [
        (
            f"api/v1/{each.pattern}",
            [m for m in ("get", "post", "put", "patch", "delete") if hasattr(each.callback.cls, m)],
        )
        for part in api_urls.urlpatterns
        for each in part.url_patterns
    ]
    return [(method, re.sub(r"<int:(\w+)_id>", r"{\1}", path)) for path, methods in pages + calls for method in methods]


@pytest.mark.parametrize("role", ["editor", "viewer", "collector", "unassigned", "stranger"])
def test_each_route_is_open_to_its_roles_alone(request, role, api_as, pages_as, call, wave, draw, respond):
    user, cases = request.getfixturevalue(role.replace("unassigned", "collector")), draw(n=4)
    if role == "collector":
        call("post", f"waves/{wave}/assignments/", {"interviewers": ["collector"]})
    ids = {
        "wave": wave,
        "case": cases[0]["id"],
        "response": respond(cases[1], trust="no", why="Slow")["id"],
        "frame": call("get", f"waves/{wave}/frames/")["results"][0]["id"],
        "link": call("post", f"waves/{wave}/provider-links/", {"name": "Web", "id_parameter": "pid"})["id"],
        "quota": call("post", f"waves/{wave}/quotas/", {"name": "All", "limit": 9})["id"],
        "erasure": call("post", f"cases/{cases[2]['id']}/erase/")["id"],
    }
    api, pages = api_as(user), pages_as(user)

    for method, path in routes():
        address = "/" + path.format(**ids) + "?question=why" * ("coding" in path)
        as_json = {"format": "json"} if "api" in path and method != "get" and "frames" not in path else {}
        status = getattr(api if "api" in path else pages, method)(address, {}, **as_json).status_code
        allowed = role == "editor" or (role in ("collector", "unassigned") and path in FOR_COLLECTORS)
        allowed = allowed or (role == "collector" and FOR_THEIR_CASES.fullmatch(path))
        if status == 405:
            assert (method, "api" in path) == ("get", False), path
        elif role == "stranger":
            assert status == 404 or "{" not in path, (method, path)
        else:
            assert status in (((200,) if method == "get" else (200, 202, 204, 302, 400)) if allowed else (403,)), (
                method,
                path,
            )


def test_no_page_asks_the_database_more_for_more_cases(call, wave, draw, respond, pages_as, editor):
    pages, parts = (
        pages_as(editor),
        ["", "sample/", "cases/", "invitations/", "quotas/", "rates/", "review/", "coding/"],
    )

    def queries(n):
        for case in draw(n=n, strata="region")[-n::2]:
            respond(case, trust="no", why=case["code"])
        call("post", f"waves/{wave}/assignments/", {"interviewers": ["editor"]})
        call("post", f"waves/{wave}/quotas/", {"name": str(n), "limit": 99})
        counts = []
        for path in ("/", "/cases/", *(f"/surveys/waves/{wave}/fieldwork/{part}" for part in parts)):
            pages.get(path)
            with CaptureQueriesContext(connection) as made:
                assert pages.get(path).status_code == 200
            counts.append(len(made))
        return counts

    assert queries(6) == queries(20)
