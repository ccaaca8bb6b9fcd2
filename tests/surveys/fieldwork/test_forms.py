"""The pages' forms that the walk in a browser does not fill in."""

from uuid import uuid4

import pytest


@pytest.fixture
def post(pages_as, editor, wave):
    pages = pages_as(editor)
    return lambda part, wave=wave, **fields: pages.post(f"/surveys/waves/{wave}/fieldwork/{part}", fields, follow=True)


def test_a_quota_takes_ticked_answers_and_a_range(post, respond):
    respond(age=30)

    assert "lower end first" in post("quotas/", name="Young", limit=2, number="age", low=34, high=18).text
    page = post("quotas/", name="Young", limit=2, where=["trust:yes"], number="age", high=34).text

    assert "Do you trust the council? Yes;" in page
    assert "up to 34" in page
    assert "1 of 2" in page


def test_a_target_and_a_providers_link_are_set(post):
    assert "0 of 50 completes" in post("", completes=50).text
    assert "?pid=" in post("invitations/", name="Panel", id_parameter="pid").text


def test_sizes_by_stratum_are_typed_and_a_refused_plan_is_kept(post, draw, call, wave, run_jobs, pages_as, editor):
    draw(n=4)
    part = f"sample/{call('get', f'waves/{wave}/frames/')['results'][0]['id']}/"
    pages = pages_as(editor)

    post(part, id="id", seed=3, strata="region", sizes="North: 5\nSouth\t99")
    run_jobs()

    assert "a number from 1 to" in pages.get(f"/surveys/waves/{wave}/fieldwork/sample/").text
    assert "South: 99" in pages.get(f"/surveys/waves/{wave}/fieldwork/{part}").text


def test_a_whole_sample_is_carried_over_and_invited(inbox, post, draw, respond, call, survey, wave, run_jobs):
    respond(draw(n=3)[0])
    second = call("post", f"surveys/{survey}/waves/", {"name": "Wave 2"})["id"]

    assert "3 carried over from Wave 1" in post("panel/", second, earlier_id=wave, everyone="everyone").text
    post("invitations/invite/", second, key=uuid4(), subject="Again", body="{link}")
    run_jobs()

    assert len(inbox) == 3
