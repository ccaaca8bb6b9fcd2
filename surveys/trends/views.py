"""A survey's results: its questions, one question's trend, and what changed."""

from itertools import zip_longest
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.text import Truncator

from samplestats import InputError
from samplewise.accounts.current import PageRequest
from samplewise.ui.paging import search_words
from surveys.questionnaire.codebook import Entry
from surveys.questionnaire.drafts import latest_questionnaire
from surveys.questionnaire.models import Kind
from surveys.trends.display import Display
from surveys.trends.figures.bands import band_labels
from surveys.trends.movements import finished_waves, what_changed
from surveys.trends.query import CODED, Statistic, leading_statistic
from surveys.trends.services import Reading, Trend, read_survey
from surveys.trends.summaries import headlines, is_background, movement_charts
from surveys.trends.wording import comparison, finding, long_run, main_level
from surveys.waves.designs import designs_of
from surveys.waves.periods import seasons_differ, year_before

MOST_OFFERED, MOST_DRAWN = 60, 4
_STATISTICS: dict[str, Statistic] = {"mean": "mean", "proportion": "proportion"}
_SUBJECTS = {
    "by": "The split",
    "where": "A filter",
    "statistic": "This",
    "wave_from": "One wave",
    "wave_to": "One wave",
}


def overview(request: PageRequest, survey_id: int) -> HttpResponse:
    reading = read_survey(request.user, survey_id)
    words = [word.casefold() for word in search_words(request)]
    entries = [
        each for each in reading.questions if all(word in f"{each.name} {each.label}".casefold() for word in words)
    ]
    entries.sort(key=lambda entry: (entry.kind not in CODED, is_background(entry)))
    page = Paginator(entries, 15).get_page(request.GET.get("page"))
    context = {
        "survey": reading.survey,
        "waves": reading.waves[::-1],
        "counted": sum(wave.counted for wave in reading.waves),
        "page": page,
        "searchable": len(reading.questions) > page.paginator.per_page,
        "questions": headlines(reading, list(page)),
        "version": latest_questionnaire(reading.survey) if reading.editor else None,
    }
    return render(request, "surveys/survey.html", context)


def changed(request: PageRequest, survey_id: int) -> HttpResponse:
    reading = read_survey(request.user, survey_id)
    context: dict[str, Any] = {"survey": reading.survey, "finished": finished_waves(reading)}
    try:
        changes = what_changed(
            reading, wave_from=request.GET.get("wave_from", ""), wave_to=request.GET.get("wave_to", "")
        )
    except InputError as error:
        return render(request, "surveys/changed.html", context | {"error": error.naming("One wave")}, status=400)
    real = changes.real if changes else []
    drawn = list(zip_longest(real, movement_charts(reading, real[:MOST_DRAWN])))
    return render(request, "surveys/changed.html", context | {"changes": changes, "real": drawn})


def trend(request: PageRequest, survey_id: int) -> HttpResponse:
    reading, asked = read_survey(request.user, survey_id), request.GET
    if not asked.get("question"):
        return redirect(reading.survey)
    entry = reading.codebook.find(asked["question"], "question")
    where = list(dict.fromkeys(filter(None, asked.getlist("where"))))
    context = {"survey": reading.survey, "entry": entry, "all_waves": reading.waves}
    context |= _controls(reading, entry, asked, where)
    wave_from = asked.get("wave_from", "")
    try:
        found = reading.trend(
            question=asked["question"],
            statistic=_STATISTICS.get(asked.get("statistic", "")) or leading_statistic(entry),
            by=asked.get("by", ""),
            where=where,
            without_dont_know="without_dont_know" in asked,
            wave_from=wave_from,
            wave_to=(asked.get("wave_to") or reading.waves[-1].name) if wave_from and reading.waves else "",
            moves=True,
        )
    except InputError as error:
        subject = _SUBJECTS.get(error.parameter or "", "The question")
        return render(request, "surveys/trend.html", context | {"error": error.naming(subject)}, status=400)
    return render(request, "surveys/trend.html", context | _results(reading, found, asked))


def _options(reading: Reading, entry: Entry) -> list[str]:
    if entry.kind == Kind.NUMBER:
        edges = grouping.edges if (grouping := reading.groupings.get(entry.variable_id)) else []
        return band_labels(edges, whole=all(edge % 1 == 0 for edge in edges)) if edges else []
    return (
        [code for code in entry.choices if reading.may_offer(entry, code)] if len(entry.choices) <= MOST_OFFERED else []
    )


def _controls(reading: Reading, entry: Entry, asked: QueryDict, where: list[str]) -> dict[str, Any]:
    others = [each for each in reading.questions if each is not entry]
    offered = [
        (each.title, [(f"{reading.name_of(each)}:{code}", each.label_of(code)) for code in codes])
        for each in others
        if (codes := _options(reading, each))
    ]
    labels = {value: label for _, options in offered for value, label in options}
    titles = {reading.name_of(each): Truncator(each.title).chars(50) for each in others}
    filters = []
    for text in where:
        without = asked.copy()
        without.setlist("where", [each for each in where if each != text])
        name, _, code = text.partition(":")
        label = f"“{labels.get(text, code)}” ({titles.get(name, name)})"
        filters.append({"value": text, "label": label, "without": without.urlencode()})
    splits = [(reading.name_of(each), each.title) for each in others]
    return {"splits": splits, "offered": offered, "filters": filters}


def _only(asked: QueryDict, group: str) -> str:
    """The address at which one group of the split is the filter."""
    narrowed = asked.copy()
    narrowed.appendlist("where", f"{narrowed.pop('by')[-1]}:{group}")
    return narrowed.urlencode()


def _results(reading: Reading, found: Trend, asked: QueryDict) -> dict[str, Any]:
    level = main_level(found, asked.get("answer", ""))
    annotations = reading.annotations(found.query.question)
    display, designs = Display(found, level, annotations), designs_of(found.waves)
    shown = [found.waves[at] for at in sorted({row["wave"] for row in found.estimates})]
    pair = [found.waves[at] for at in found.query.compare] if found.query.compare else shown[-2:]
    seasonal = len(pair) == 2 and seasons_differ(*pair)
    return {
        "trend": found,
        "level": level,
        "answers": [(code, display.words.level(code)) for code in found.levels],
        "finding": comparison(found, level) if found.query.compare else finding(found, level),
        "long_run": "" if found.query.compare else long_run(found, level),
        "display": display,
        "headings": [(label, found.query.by and _only(asked, str(code))) for code, label in display.series.items()],
        "seasonal": {"pair": pair, "year_before": year_before(pair[1], shown)} if seasonal else None,
        "breaks": [(found.waves[each.before], found.waves[each.after], each) for each in reversed(found.breaks)],
        "annotations": annotations,
        "designs": [(w, designs.get(w.pk), facts) for w, facts in zip(found.waves, found.facts, strict=True)][::-1],
    }
