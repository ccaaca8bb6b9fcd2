"""The pages' forms that the walk in a browser does not fill in."""

from uuid import uuid4

import pytest

from tests.surveys.samples import file_of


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


def test_sizes_by_stratum_are_typed_and_a_refused_plan_is_kept(post, api, people, wave, run_jobs, pages_as, editor):
    people["Ref"] = people.pop("id")
    part = f"sample/{api.post(f'/api/v1/waves/{wave}/frames/', {'file': file_of(people)}).json()['id']}/"
    run_jobs()
    pages = pages_as(editor)
    assert pages.get(f"/surveys/waves/{wave}/fieldwork/{part}").context["form"].initial["id"] == "Ref"

    post(part, id="Ref", seed=3, strata="region", sizes="North: 5\nSouth\t99")
    run_jobs()

    assert "a number from 1 to" in pages.get(f"/surveys/waves/{wave}/fieldwork/sample/").text
    assert "South: 99" in pages.get(f"/surveys/waves/{wave}/fieldwork/{part}").text


def test_a_whole_sample_is_carried_over_and_invited(inbox, post, draw, respond, call, survey, wave, run_jobs):
    respond(draw(n=3)[0])
    second = call("post", f"surveys/{survey}/waves/", {"name": "Wave 2"})["id"]

    assert "3 carried over from Wave 1" in post("panel/", second, earlier_id=wave, everyone="everyone").text
    post("invitations/invite/", second, key=uuid4(), subject="Again, {name}", body="{link}")
    run_jobs()

    assert [each["Subject"].startswith("Again, Person ") for each in inbox] == [True] * 3
