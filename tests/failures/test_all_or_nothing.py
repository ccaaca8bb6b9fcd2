"""Each correction and import is made to fail after each of its writes in turn.

The imports that write in batches (surveys, a wave's responses, lots) are broken off in their own tests.
"""

from contextlib import suppress
from itertools import count
from uuid import uuid4

import pytest
from django.db import connection, transaction
from django.test import Client

from samplewise.jobs.kinds import KINDS
from samplewise.jobs.models import Job
from samplewise.jobs.running import claim_job
from tests.failures.stored import everything_stored
from tests.surveys.openrosa.phone import Phone
from tests.surveys.samples import QUESTIONS, file_of, poll, small_xlsform


class Fault(Exception):
    pass


def assert_all_or_nothing(change):
    """Leaves the change made."""
    before = everything_stored()
    for last in count(1):
        writes = count(1)

        def fail_after_a_write(execute, sql, *more, writes=writes, last=last):
            done = execute(sql, *more)
            # A snapshot is a cache, which a reply may fill after the change is whole.
            if sql.startswith(("INSERT", "UPDATE", "DELETE")) and "waves_snapshot" not in sql and next(writes) == last:
                raise Fault
            return done

        with connection.execute_wrapper(fail_after_a_write), suppress(Fault):
            change()
            break
        assert not transaction.get_rollback(), f"Write {last} was in no transaction of its own"
        assert everything_stored() == before, f"after write {last}"
    assert (last > 2, everything_stored() != before) == (True, True)


@pytest.fixture
def change(plant):
    plant.get("lots/")  # A token's first use of the day is noted.

    def make(path, body=None, method="post", format="json"):
        def call():
            reply = getattr(plant.api, method)(f"/api/v1/{path}", body() if callable(body) else body, format=format)
            assert reply.status_code < 300, reply.content

        assert_all_or_nothing(call)

    return make


def carry_out_the_job():
    claim = claim_job(Job.objects.get(status="queued").pk)
    assert_all_or_nothing(lambda: KINDS[claim.job.kind].work(claim))


def test_corrections_of_items(plant, change):
    lot = plant.lot(plant.plan())
    plant.log(lot, 0, 0)
    first, second = (f"lots/{lot['id']}/items/{item['key']}/" for item in plant.items(lot))

    change(f"{first}undo/", {})
    change(second, {"defects": 1, "reason": "Slip"}, "put")
    plant.log(lot, 1)
    change(second, {"defects": 0, "reason": "It was good after all"}, "put")
    change(f"lots/{lot['id']}/corrections/{plant.state(lot)['corrections'][-1]['id']}/confirm/")


def test_corrections_of_responses(plant, change, wave):
    plant.call(f"waves/{wave}/quotas/", {"name": "Doubters", "limit": 9, "where": ["trust:no"]})
    response = plant.call(f"waves/{wave}/responses/", {"key": uuid4(), "answers": {"trust": "yes"}})["id"]
    change(f"responses/{response}/revisions/", {"changes": {"trust": "no", "why": "Tax"}, "reason": "Slip"})
    change(f"waves/{wave}/coding/", {"question": "why", "codes": {"Tax": "Money"}})
    change(f"responses/{response}/decisions/", {"verdict": "exclude", "reason": "Too quick"})

    paper = plant.call(f"waves/{wave}/paper-forms/", {"number": "1", "answers": {"trust": "yes", "age": 40}})["id"]
    plant.call(f"waves/{wave}/second-entries/", {"number": "1", "answers": {"trust": "yes", "age": 46}})
    change(f"paper-forms/{paper}/differences/", {"right": {"age": "second"}})

    phone = Phone(Client(), plant.call(f"waves/{wave}/devices/", {"name": "Tablet"}))
    phone.send(), phone.send(age="41")
    change(f"submissions/{plant.get(f'waves/{wave}/submissions/')['results'][0]['id']}/accept/")


def test_imports_of_questionnaires_datasets_frames_and_targets(plant, change, survey, wave):
    def upload(path, content, field="file", name="table.csv"):
        change(path, lambda: {field: file_of(content, name)}, format="multipart")

    upload(f"surveys/{survey}/questionnaire/", small_xlsform(QUESTIONS[:1]), "xlsform", "form.xlsx")
    for path in ("datasets/", f"waves/{wave}/frames/"):
        upload(path, poll([2020], 24))
        carry_out_the_job()
    frame = plant.get(f"waves/{wave}/frames/")["results"][0]["id"]
    plant.call(f"waves/{wave}/samples/", {"frame": frame, "n": 5, "seed": 1, "id": "person"})
    carry_out_the_job()
    upload(f"waves/{wave}/weighting/upload/", "question,answer,target\ntrust,yes,0.6\ntrust,no,0.4\n")
