"""Every route and method, for each role, for an admin of another team and for a visitor, and what a read costs."""

import re
from copy import copy

import pytest

from samplewise.backups.access import access_now, carry_over, end_all
from tests.guards.calls import CALLS, ask, fault_in, send, statements, undone
from tests.guards.growing import Sizes, grow
from tests.guards.world import MARK
from tests.routes import methods_of, routes

_EDITORS = {"admin", "editor"}
_MEMBERS = _EDITORS | {"viewer", "collector"}
ALLOWED = {
    "nobody": set(),
    "admin": {"admin"},
    "collector": {"collector"},
    "admins": {"admin"},
    "editors": _EDITORS,
    "collectors": _EDITORS | {"collector"},
    "readers": _EDITORS | {"viewer"},
    "members": _MEMBERS,
    "users": _MEMBERS | {"stranger"},
    "anyone": _MEMBERS | {"stranger", "visitor"},
}


def is_sent_to_sign_in(reply):
    return reply.get("Location", "").startswith("/sign-in/?next=")


def got_through(call, reply):
    """A 400 or 409 counts, because those who are refused send the same request and must get 403 or 404."""
    statuses = (200, 204, 302) if call.method == "GET" else (200, 201, 202, 204, 302, 400, 409, 422)
    return reply.status_code in statuses and not is_sent_to_sign_in(reply)


def answers_rightly(call, who, reply):
    if who in ALLOWED[call.who]:
        return got_through(call, reply)
    if who == "stranger" and "$" not in call.address + call.body:  # They act in their own team, as its admin.
        return got_through(call, reply) or reply.status_code == 404
    if reply.writes:
        return False
    if call.who in ("nobody", "admin") and who != "visitor":
        return reply.status_code == 404
    if who == "visitor":
        return reply.status_code in ((404,) if call.who == "nobody" else (401, 403)) or is_sent_to_sign_in(reply)
    if who == "stranger":  # An id in a body is a field at fault.
        return reply.status_code in ((404,) if "$" in call.address else (400, 404))
    return reply.status_code == 403


def test_the_table_has_every_route_and_method(world):
    listed = {(call.match(world.ids).route, call.method) for call in CALLS}
    examples = {call.match(world.ids).route: call.path(world.ids) for call in CALLS}
    missing = {(route, method) for route, view in routes() for method in methods_of(view)} - listed

    def is_served(route, method):
        return route not in examples or send(world.callers["admin"], method, examples[route], {}).status_code != 405

    unlisted = sorted(f"{route} {method}" for route, method in missing if is_served(route, method))
    assert not unlisted, "Say in routes.txt who may use:\n" + "\n".join(unlisted)


@pytest.mark.parametrize("who", sorted(ALLOWED["anyone"]))
def test_each_call_lets_through_whom_the_table_names_and_a_refusal_writes_nothing(world, who, monkeypatch):
    if who in _MEMBERS:  # Drawing takes most of the time. The sweep of text and the demo's crawl draw their pages.
        monkeypatch.setattr("django.template.backends.django.Template.render", lambda *given: "")
    wrong = []
    for call in CALLS:
        reply = send(world.callers[who], call.method, call.path(world.ids), call.fields(world.ids))
        if not answers_rightly(call, who, reply):
            wrong.append(f"{call}: {fault_in(reply)}, {len(reply.writes)} writes")
        if who in ("stranger", "visitor") and "_secret" not in call.address and MARK.encode() in reply.body:
            wrong.append(f"{call}: shows the team's text")

    assert not wrong, "\n".join(wrong)


def test_no_list_holds_another_teams_rows(world):
    lists = {}
    for call in CALLS:
        if (
            call.method == "GET"
            and re.fullmatch(r"/api/v1/[^$]*", call.address)
            and call.who not in ("users", "anyone")
        ):
            ours, theirs = (send(world.callers[who], "GET", call.address, {}) for who in ("admin", "stranger"))
            asked = send(world.callers["stranger"], "GET", f"{call.address}?team={world.ids['team']}", {})
            assert asked.status_code == 400 or asked.body == theirs.body, call
            if "results" in ours.json():
                lists[call.address] = ours.json()["results"], theirs.json()["results"]

    assert len(lists) > 12
    assert [address for address, (ours, _) in lists.items() if not ours] == []
    assert [address for address, (ours, theirs) in lists.items() if any(row in ours for row in theirs)] == []


def test_a_wrong_or_revoked_secret_opens_nothing_even_for_the_admin(world):
    ids, calls = world.ids, [call for call in CALLS if "_secret" in call.address]
    mistyped = ids | {name: each[:-1] + "AB"[each[-1] == "A"] for name, each in ids.items() if name.endswith("_secret")}
    revoked = mistyped | {name.removeprefix("revoked_"): each for name, each in ids.items() if "revoked_" in name}
    assert {call.match(ids).route for call in calls} == {route for route, _ in routes() if ":secret>" in route}

    for call in calls:
        for who, secrets in [("visitor", mistyped), ("visitor", revoked), ("admin", revoked)]:
            reply = send(world.callers[who], call.method, call.path(secrets), call.fields(ids))
            assert (reply.status_code in (403, 404, 409), reply.writes) == (True, []), call
            assert MARK.encode() not in reply.body, call


def test_a_restore_knows_each_kind_of_link(world):
    def opened():
        reads = [call for call in CALLS if call.method == "GET" and "_secret" in call.address and not call.is_printed]
        replies = {call: send(world.callers["visitor"], "GET", call.path(world.ids), {}) for call in reads}
        return {call.address.split("/")[1] for call, reply in replies.items() if reply.status_code < 400}

    carry_over(access_now())
    assert opened() >= {"sign-in", "join", "s", "o", "collect", "shared"}
    end_all()
    assert opened() == {"p", "shown"}  # Nobody can withdraw these: a respondent's own link, and a form's pictures.


def most_repeated(world, call):
    with statements() as counts:
        ask(world.callers[call.caller], "GET", call.path(world.ids), {})
    return max(((count, sql) for sql, count in counts.items()), default=(0, ""))


def test_no_page_or_list_puts_a_query_for_each_of_its_rows(world):
    """With three more of everything, it would put that query three times more. A first visit may fill caches."""
    more, grown = 3, copy(world)
    grown.ids = dict(world.ids)
    reads = [each for each in CALLS if each.method == "GET" and not each.is_printed and "/schema/" not in each.address]
    with undone():
        grow(grown, Sizes(few=more, many=more, rows=12))
        suspects = [call for call in reads if most_repeated(grown, call)[0] >= more]
        after = {call: most_repeated(grown, call) for call in suspects}

    def before(call):
        return min(most_repeated(world, call)[0] for _ in range(2))

    assert [(str(call), sql) for call, (count, sql) in after.items() if count >= before(call) + more] == []
