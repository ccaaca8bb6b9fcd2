"""The interviews that JavaRosa recorded, filled in through the pages."""

import re
from datetime import UTC, date, datetime
from itertools import islice
from uuid import uuid4

import pytest
from django.utils import timezone

from surveys import logic
from surveys.interviews.respondents import address_of
from surveys.interviews.services import start_self_completion
from tests.surveys.interviews.tab import Tab, wave_of
from tests.surveys.logic.recorded import (
    HEADING,
    RECORDS,
    assert_stores_the_same,
    form_of,
    our_path,
)


def replay(tab, steps):
    while tab.page != logic.END:
        if "add" not in tab.controls.buttons:
            fill_in_page(tab, steps)
        elif steps and our_path(steps[0].get("add_repeat", "")).startswith(f"{tab.page}["):
            steps.pop(0)
            tab.press("add")
        else:
            tab.press()
    assert steps == []
    tab.press("finish")


def fill_in_page(tab, steps):
    """A page whose questions depend on each other is drawn again only when it does not offer the next step."""
    page, asked, typed, stale = tab.page, [], {}, False
    while stale or len(asked) < len(tab.controls.questions):
        path = "".join(tab.controls.questions[len(asked) : len(asked) + 1])
        if stale and not (steps and offers(tab, path, steps[0])):
            tab.press("refresh")
            stale = False
            continue
        step = steps.pop(0)
        assert re.sub("~[0-9]+", "", path) == our_path(step["path"])
        asked.append(path)
        if f"seen:{path}" in tab.controls.sent:
            for refusal in step.get("refused", [])[:1]:
                assert path in tab.fill({path: refusal["answer"]}).press().controls.refused
            typed[path] = as_typed(tab, path, step.get("answer", ""))
            tab.fill({path: typed[path]})
            stale = "data-live" in tab.html
    assert tab.controls.questions == asked
    # A redrawn page sends ticks in the order of its list, and the record has them in the order of picking.
    assert tab.fill(typed).press().page != page, tab.text


def offers(tab, path, step):
    choices = tab.controls.offered.get(f"answer:{path}") or tab.controls.offered.get(f"rank:{path}")
    listed = not choices or set(step.get("answer", "").split()) <= set(choices)
    return listed and re.sub("~[0-9]+", "", path) == our_path(step.get("path", "?"))


def as_typed(tab, path, answer):
    """A scale offers 3 where JavaRosa wrote 3.0."""
    offered = tab.controls.offered.get(f"answer:{path}")
    return answer.removesuffix(".0") if offered and answer not in offered else answer


def covering(interviews):
    """Few interviews that between them reach each question, refusal and added row that any does."""

    def reached(record):
        paths = ((step.get("path") or step.get("add_repeat", ""), step) for step in record["steps"])
        return {(re.sub(r"\[\d+]", "", path), "refused" in step, "add_repeat" in step) for path, step in paths}

    left = set().union(*map(reached, interviews))
    while left:
        yield (best := max(interviews, key=lambda record: len(reached(record) & left)))
        left -= reached(best)


@pytest.mark.parametrize("recorded", RECORDS, ids=lambda recorded: recorded["form"])
def test_a_form_can_be_filled_in_on_the_web(recorded, editor, monkeypatch, no_contexts):
    form = form_of(recorded["form"], tuple(recorded["lookups"]))
    # Publishing would put it through pyxform again, which reading it has just done.
    monkeypatch.setattr("surveys.questionnaire.services.faults_of", lambda version_id: [])
    wave = wave_of(form.questionnaire, editor)

    # The engine's own test replays them all. Of the forms with hundreds of pages, one is enough here.
    for record in islice(covering(recorded["interviews"]), 1 if len(form.nodes) > 200 else None):
        noon = datetime.combine(date.fromisoformat(record["today"]), datetime.min.time(), UTC).replace(hour=12)
        monkeypatch.setattr(timezone, "now", lambda noon=noon: noon)
        given = {our_path(path): value for path, value in record["given"].items() if "/meta/" not in path}
        response = start_self_completion(wave_id=wave.pk, key=uuid4())
        response.progress.state = logic.Interview.start(form, now=noon, given=given).state
        response.progress.save()

        replay(
            Tab(address_of(response)), [step for step in record["steps"] if not HEADING.search(step.get("path", ""))]
        )

        assert_stores_the_same(response.revisions.get().answers, record, form)
