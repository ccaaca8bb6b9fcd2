from uuid import uuid4

import pandas as pd
import pytest

from surveys.questionnaire.drafts import change_draft
from tests.surveys.samples import QUESTIONS, file_of, small_xlsform

CONTACTS = {"id": "id", "name": "name", "email": "email"}


@pytest.fixture
def call(api):
    """Makes an API call that must succeed, or give `status`, and returns its JSON."""

    def make(method, path, body=None, *, status=None, client=api):
        reply = getattr(client, method)(f"/api/v1/{path}", body, **({} if method == "get" else {"format": "json"}))
        assert reply.status_code == status if status else reply.status_code < 300, reply.content
        return reply.json() if reply.content else None

    return make


@pytest.fixture
def wave(api, survey):
    """As for all surveys, with questions that take the case's id and an earlier answer."""
    questions = [["hidden", "case_id"], ["hidden", "previous_trust"], *QUESTIONS]
    api.post(f"/api/v1/surveys/{survey}/questionnaire/", {"xlsform": file_of(small_xlsform(questions), "form.xlsx")})
    return api.post(f"/api/v1/surveys/{survey}/waves/", {"name": "Wave 1"}, format="json").json()["id"]


@pytest.fixture
def people():
    return pd.DataFrame(
        {
            "id": [f"{at:03}" for at in range(120)],
            "name": [f"Person {at}" for at in range(120)],
            "email": [f"p{at}@example.org" for at in range(120)],
            "region": ["North"] * 90 + ["South"] * 30,
            "area": [at // 10 for at in range(120)],
        }
    )


@pytest.fixture
def draw(api, call, wave, people, run_jobs):
    """Draws from `people`, and gives the wave's cases in order. A refusal is given as its message."""
    frames = []

    def run(wave=wave, **plan):
        if not frames:
            frames.append(
                api.post(f"/api/v1/waves/{wave}/frames/", {"file": file_of(people, "frame.csv")}).json()["id"]
            )
            run_jobs()
        job = call("post", f"waves/{wave}/samples/", {"frame": frames[0], "seed": 1, **CONTACTS, **plan})["job"]
        run_jobs()
        return call("get", f"jobs/{job}/")["error"] or call("get", f"waves/{wave}/cases/?limit=1000")["results"][::-1]

    return run


@pytest.fixture
def respond(call, wave):
    def send(case=None, wave=wave, **answers):
        given = {"trust": "yes", **answers} | ({"case_id": case["code"]} if case else {})
        return call("post", f"waves/{wave}/responses/", {"key": uuid4(), "answers": given})

    return send


@pytest.fixture
def reverse_the_scale(survey, editor):
    """In the draft, "Badly" becomes 3 and "Well" 1."""

    def edit(work):
        badly, _, well, _ = work.draft.questionnaire.choice_lists["scale"]
        badly.name, well.name = well.name, badly.name
        return "Reversed"

    return lambda: change_draft(survey_id=survey, by=editor, revision=None, edit=edit)
