"""Replays the interviews that JavaRosa recorded, rebuilding ours from JSON at every step as a web server does."""

import json
import re
from datetime import UTC, date, datetime

import pytest

from surveys.logic import Interview, check_answers, read_submission
from tests.surveys.logic.recorded import HEADING, RECORDS, assert_stores_the_same, form_of, our_path

INTERVIEWS = [
    pytest.param(record["form"], tuple(record["lookups"]), interview, id=f"{record['form']}-{interview['seed']}")
    for record in RECORDS
    for interview in record["interviews"]
]


class Replay:
    def __init__(self, form, record):
        self.form, self.now = form, datetime.fromisoformat(record["today"]).replace(hour=12, tzinfo=UTC)
        given = {our_path(path): value for path, value in record["given"].items() if "/meta/" not in path}
        self.interview = Interview.start(form, now=self.now, given=given)
        self.steps = [step for step in record["steps"] if not HEADING.search(step.get("path", ""))]

    def trial(self, typed):
        """A copy of the interview, to which these answers have been submitted."""
        copy = Interview(self.form, json.loads(json.dumps(self.interview.state)), now=self.now)
        return copy, copy.submit(typed)

    def run(self):
        while (page := self.interview.page()).kind != "end":
            if page.kind == "questions":
                self.answer(page)
            elif self.steps and our_path(self.steps[0].get("add_repeat", "")).startswith(f"{page.key}["):
                self.steps.pop(0)
                assert self.interview.add_row()
            else:
                self.interview, _ = self.trial({})
        assert self.steps == []
        return self.interview.finish()

    def answer(self, page):
        # JavaRosa's steps are single questions, so each is compared with the page as the answers above it leave it.
        typed, fields, at = {}, page.fields, 0
        while at < len(fields):
            field, step = fields[at], self.steps.pop(0)
            self.compare(field, step)
            below = {other.path: other.value for other in fields[at + 1 :]}
            for refusal in step.get("refused", []):
                copy, moved = self.trial(tried := typed | below | {field.path: refusal["answer"]})
                if not moved and field.path not in copy.errors:  # A list that was just filled is shown first.
                    copy.submit(tried)
                assert copy.errors[field.path].rule == refusal["reason"]
            typed[field.path] = step.get("answer", "")
            if page.key != field.path:
                copy, _ = self.trial(below | typed)
                assert copy.go_to(page.key)
                fields = copy.page().fields
            at += 1
        self.interview, moved = self.trial(typed)
        assert moved, self.interview.errors

    def compare(self, field, step):
        assert re.sub("~[0-9]+", "", field.path) == our_path(step["path"])
        assert field.read_only == ("read_only" in step or "calculated" in step)
        assert field.value == step.get("prefilled", "")
        if not field.read_only:
            codes = [offer.code for offer in field.choices]
            assert field.required == ("required" in step)
            assert len(codes) == step.get("choice_count", len(step.get("choices", [])))
            assert (sorted(codes) if "shuffled" in step else codes) == step.get("choices", codes)


@pytest.mark.parametrize(("name", "lookups", "record"), INTERVIEWS)
def test_an_interview_asks_refuses_and_stores_what_javarosa_did(name, lookups, record):
    form = form_of(name, lookups)
    replay = Replay(form, record)

    answers = replay.run()

    assert answers is not None, replay.interview.errors
    assert_stores_the_same(answers, record, form)
    assert check_answers(form, answers, today=date(2030, 1, 1)).answers == answers


@pytest.mark.parametrize(("name", "lookups", "record"), INTERVIEWS)
def test_its_submission_is_stored_unchanged_and_without_flags(name, lookups, record):
    form = form_of(name, lookups)
    submission = read_submission(record["submission"].encode())

    checked = check_answers(form, submission.answers(form), today=date.fromisoformat(record["today"]))

    assert checked.flags == []
    assert submission.instance_id in record["given"].values()
    assert_stores_the_same(checked.answers, record, form)
