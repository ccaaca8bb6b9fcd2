from typing import Any
from uuid import uuid4

from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render

from samplestats import InputError
from samplewise.accounts.current import PageRequest
from samplewise.accounts.roles import READERS
from samplewise.ui.paging import search_words
from surveys.interviews.models import Response
from surveys.questionnaire.codebook import Entry
from surveys.questionnaire.drafts import latest_questionnaire
from surveys.questionnaire.models import Kind
from surveys.trends.display import Display
from surveys.trends.query import CODED, Statistic, can_split
from surveys.trends.services import Reading, Trend, read_survey
from surveys.trends.summaries import headline, is_background, leading_statistic, topline
from surveys.trends.wording import finding, long_run, main_level
from surveys.waves.access import wave_for
from surveys.waves.designs import design_of, designs_of

MOST_OFFERED = 60
_STATISTICS: dict[str, Statistic] = {"mean": "mean", "proportion": "proportion"}


def overview(request: PageRequest, survey_id: int) -> HttpResponse:
    reading = read_survey(request.user, survey_id)
    words = [word.casefold() for word in search_words(request)]
    entries = [
        each for each in reading.questions if all(word in f"{each.name} {each.label}".casefold() for word in words)
    ]
    entries.sort(key=lambda entry: (entry.kind not in CODED, is_background(entry)))
    page = Paginator(entries, 15).get_page(request.GET.get("page"))
    recent = [wave for wave in reading.waves if wave.counted][-2:]
    context = {
        "survey": reading.survey,
        "waves": reading.waves[::-1],
        "counted": sum(wave.counted for wave in reading.waves),
        "page": page,
        "searchable": len(reading.questions) > page.paginator.per_page,
        "questions": [headline(reading, entry, recent if entry.kind in CODED else []) for entry in page],
        "version": latest_questionnaire(reading.survey) if reading.editor else None,
    }
    return render(request, "surveys/survey.html", context)


def toplines(request: PageRequest, wave_id: int) -> HttpResponse:
    wave = wave_for(request.user, wave_id, READERS)
    reading = read_survey(request.user, wave.survey_id)
    entries = [entry for entry in reading.questions if entry.kind in CODED and wave.counted]
    page = Paginator(entries, 12).get_page(request.GET.get("page"))
    latest = latest_questionnaire(wave.survey) if wave.is_open and reading.editor else None
    context = {
        "survey": wave.survey,
        "wave": wave,
        "design": design_of(wave),
        "page": page,
        "toplines": [topline(reading, entry, wave) for entry in page],
        "newer": latest if latest and latest.pk != wave.version_id else None,
        "key": uuid4(),
    }
    if not wave.batch_id:
        context |= wave.responses.aggregate(unfinished=Count("pk", filter=Q(status=Response.Status.IN_PROGRESS)))
    return render(request, "surveys/wave.html", context)


def trend(request: PageRequest, survey_id: int) -> HttpResponse:
    reading, asked = read_survey(request.user, survey_id), request.GET
    if not asked.get("question"):
        return redirect(reading.survey)
    entry = reading.codebook.find(asked["question"], "question")
    where = list(dict.fromkeys(filter(None, asked.getlist("where"))))
    context = {"survey": reading.survey, "entry": entry} | _controls(reading, entry, asked, where)
    try:
        found = reading.trend(
            question=asked["question"],
            statistic=_STATISTICS.get(asked.get("statistic", "")) or leading_statistic(entry),
            by=asked.get("by", ""),
            where=where,
            without_dont_know="without_dont_know" in asked,
        )
    except InputError as error:
        subject = {"by": "The split", "where": "A filter", "statistic": "This"}.get(
            error.parameter or "", "The question"
        )
        return render(request, "surveys/trend.html", context | {"error": error.naming(subject)}, status=400)
    return render(request, "surveys/trend.html", context | _results(found, asked.get("answer", "")))


def _controls(reading: Reading, entry: Entry, asked: QueryDict, where: list[str]) -> dict[str, Any]:
    names = reading.codebook.references
    others = [each for each in reading.questions if each is not entry and can_split(each, editor=reading.editor)]
    offered = []
    for each in others:
        if each.kind == Kind.CHOICE and len(each.choices) <= MOST_OFFERED:
            codes = [code for code in each.choices if reading.may_offer(each, code)]
            offered.append((each.title, [(f"{names[each.variable_id]}:{code}", each.label_of(code)) for code in codes]))
    labels = {value: f"{value.partition(':')[0]}: {label}" for _, options in offered for value, label in options}
    filters = []
    for text in where:
        without = asked.copy()
        without.setlist("where", [each for each in where if each != text])
        filters.append({"value": text, "label": labels.get(text, text), "without": without.urlencode()})
    return {
        "splits": [(names[each.variable_id], each.title) for each in others],
        "offered": offered,
        "filters": filters,
    }


def _results(found: Trend, answer: str) -> dict[str, Any]:
    level = main_level(found, answer)
    display = Display(found, level)
    designs = designs_of(found.waves)
    return {
        "trend": found,
        "level": level,
        "answers": [(code, display.words.level(code)) for code in found.levels],
        "finding": finding(found, level),
        "long_run": long_run(found, level),
        "display": display,
        "designs": [(wave, designs.get(wave.pk)) for wave in reversed(found.waves)],
    }
