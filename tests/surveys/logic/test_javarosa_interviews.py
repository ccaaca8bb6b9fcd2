"""Replays the interviews that JavaRosa recorded, rebuilding ours from JSON at every step as a web server does."""

import json
import re
from datetime import UTC, date, datetime
from functools import cache
from xml.etree import ElementTree

import pytest

from surveys.logic import Form, Interview, check_answers, read_lookup, read_submission
from tests.shared_files import shared_file
from tests.surveys.logic.samples import sample

RECORDS = [json.loads(path.read_text()) for path in sorted(shared_file("xlsforms/interviews").glob("*.json"))]
INTERVIEWS = [
    pytest.param(record["form"], tuple(record["lookups"]), interview, id=f"{record['form']}-{interview['seed']}")
    for record in RECORDS
    for interview in record["interviews"]
]
# pyxform draws a table's title and column headings as fields. Here they are part of the page.
HEADING = re.compile("generated_table_list_label_|reserved_name_for_field_list_labels_|/meta/")


@cache
def form_of(name, lookups):
    tables = {file: read_lookup(shared_file(f"xlsforms/{file}").read_bytes()) for file in lookups}
    return Form(sample(name).model_copy(update={"lookups": tables}))


def our_path(theirs):
    *groups, name = theirs.split("/")
    return "/".join([*(group for group in groups if "[" in group), name])


def same(ours, theirs):
    if isinstance(ours, list):
        return ours == theirs.split()
    if isinstance(ours, int | float):
        return ours == float(theirs)
    return (ours or "") == theirs


def our_values(answers, prefix=""):
    for key, value in answers.items():
        if isinstance(value, list) and all(isinstance(row, dict) for row in value):
            for number, row in enumerate(value, 1):
                yield from our_values(row, f"{prefix}{key}[{number}]/")
        elif key != "@id":
            yield prefix + key, value


def their_values(element, form, prefix=""):
    seen = {}
    for child in element:
        kinds = {node.kind for node in form.by_name.get(child.tag, [])}
        if "repeat" in kinds:
            seen[child.tag] = seen.get(child.tag, 0) + 1
            yield from their_values(child, form, f"{prefix}{child.tag}[{seen[child.tag]}]/")
        elif len(child) and child.tag != "meta":
            yield from their_values(child, form, prefix)
        elif child.tag != "meta" and not HEADING.search(child.tag) and not (kinds and kinds <= {"note", "group"}):
            yield prefix + child.tag, child.text or ""


def assert_stores_the_same(answers, record, form):
    ours, theirs = dict(our_values(answers)), dict(their_values(ElementTree.fromstring(record["submission"]), form))
    assert ours.keys() == theirs.keys()
    assert {path: (ours[path], text) for path, text in theirs.items() if not same(ours[path], text)} == {}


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
