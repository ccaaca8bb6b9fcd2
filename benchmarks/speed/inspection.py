"""Logging an item beside a bare one-row DRF insert.

Both go through the site's whole WSGI application, and commit to the same database: a scratch SQLite file, and then a
PostgreSQL server of its own with fsync on. The bare insert finds its token through the ORM, as DRF does. It is also
timed with the site's own token check, which is quicker.
"""

import json
import os
import statistics
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from uuid import uuid4

from benchmarks.timing import Comparison, print_table
from tests.postgres import postgres_server

ITEMS, ROUNDS = 40, 25
PLAN = {"limits": [{"n": n, "accept": None if n < ITEMS else n, "reject": n + 1} for n in range(1, ITEMS + 1)]}


def add_bare_insert() -> None:
    from django.db import connection, models
    from django.urls import path
    from rest_framework import generics, serializers

    from samplewise.accounts.models import ApiToken
    from samplewise.api.authentication import BearerToken
    from samplewise.site.urls import urlpatterns

    class TokenByOrm(BearerToken):
        def authenticate_credentials(self, key: str) -> tuple:
            return ApiToken.objects.select_related("user").get(digest=ApiToken.digest_of(key)).user, None

    class BareRow(models.Model):
        key = models.UUIDField()
        defects = models.IntegerField()

        class Meta:
            app_label = "qc"

    class BareRowSerializer(serializers.ModelSerializer):
        class Meta:
            model = BareRow
            fields = ["id", "key", "defects"]

    if BareRow._meta.db_table not in connection.introspection.table_names():
        with connection.schema_editor() as editor:
            editor.create_model(BareRow)
    for name, check in {"bare": TokenByOrm, "barer": BearerToken}.items():
        view = generics.CreateAPIView.as_view(serializer_class=BareRowSerializer, authentication_classes=[check])
        urlpatterns.insert(0, path(f"api/v1/{name}/", view))


def caller() -> tuple[Callable[[str, dict], tuple[float, dict]], int]:
    """A function that posts as a new editor and returns the time taken and the reply, and that editor's team."""
    from django.core.handlers.wsgi import WSGIHandler
    from django.test import RequestFactory

    from samplewise.accounts.roles import Role
    from samplewise.accounts.teams import add_member
    from samplewise.accounts.tokens import create_token

    member = add_member(username="inspector", team_name="Plant", role=Role.EDITOR)
    token = create_token(by=member.user, name="Benchmark")[1]
    site, requests = WSGIHandler(), RequestFactory(headers={"Authorization": f"Bearer {token}", "Host": "localhost"})

    def post(path: str, body: dict) -> tuple[float, dict]:
        environ = requests.post(f"/api/v1/{path}", body, "application/json").environ
        start = time.perf_counter()
        reply = site(environ, lambda status, headers: None)
        reply.close()
        taken = time.perf_counter() - start
        assert reply.status_code in (201, 202), reply.content
        return taken, json.loads(reply.content)

    return post, member.team_id


def measure() -> list[Comparison]:
    from django.db import connection

    from samplewise.jobs.running import run_queued_jobs

    add_bare_insert()
    post, team = caller()
    plan = post("plans/", {"name": "Plan", "method": "evaluate_plan", "params": PLAN})[1]["id"]
    run_queued_jobs(team_id=team)
    ours, bare, barer = [], [], []
    # In turns, so that both meet the same disk and the same load. One item in twenty is defective.
    for number in range(ROUNDS):
        lot = post("lots/", {"code": str(number), "part": "Valve", "supplier": "Nordic", "size": 1000, "plan": plan})[1]
        items = [{"key": str(uuid4()), "defects": int(at % 20 == 7)} for at in range(ITEMS)]
        ours.append(statistics.mean(post(f"lots/{lot['id']}/items/", item)[0] for item in items))
        bare.append(statistics.mean(post("bare/", item)[0] for item in items))
        barer.append(statistics.mean(post("barer/", item)[0] for item in items))
    work = f"Log an item, on {connection.display_name}"
    return [
        Comparison(work, statistics.median(ours), "A bare one-row DRF insert", statistics.median(bare), 0.5),
        Comparison(work, statistics.median(ours), "The same with our token check", statistics.median(barer), None),
    ]


def measure_on(database_url: str) -> list[Comparison]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SAMPLEWISE_DATA_DIR"], os.environ["REDIS_URL"] = folder, ""
        os.environ["DATABASE_URL"] = database_url
        os.environ["DJANGO_SETTINGS_MODULE"] = "samplewise.site.settings"
        import django

        from samplewise.site.schema import migrate

        django.setup()
        migrate()
        return measure()


def main() -> None:
    # Django takes its database once, so each gets a new process.
    with (
        postgres_server(fsync=True) as url,
        ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool,
    ):
        print_table([row for rows in pool.map(measure_on, ["", url]) for row in rows])


if __name__ == "__main__":
    main()
