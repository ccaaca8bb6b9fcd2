"""One wave's results: toplines and banner tables, on the page and as a workbook."""

from collections.abc import Sequence
from typing import Any
from uuid import uuid4

from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import FileResponse, HttpResponse
from django.shortcuts import render

from samplestats import InputError
from samplewise.accounts.current import PageRequest
from samplewise.accounts.roles import READERS
from surveys.interviews.models import Response
from surveys.questionnaire.codebook import Entry
from surveys.questionnaire.drafts import latest_questionnaire
from surveys.questionnaire.translations import translations_of
from surveys.trends.services import Reading, read_survey
from surveys.trends.summaries import is_background
from surveys.trends.tables.banners import notes_of, release_of, tabled_questions, tables_of
from surveys.trends.tables.workbook import tables_file
from surveys.waves.access import wave_for
from surveys.waves.designs import design_of
from surveys.waves.models import Wave


def _open(request: PageRequest, wave_id: int) -> tuple[Wave, Reading, dict[str, Any]]:
    wave, number = wave_for(request.user, wave_id, READERS), request.GET.get("release", "")
    release = release_of(wave, int(number) if number.isdecimal() and len(number) < 9 else None)
    options = {"without_dont_know": "without_dont_know" in request.GET, "release": release}
    return wave, read_survey(request.user, wave.survey_id).as_asked_in(wave, request.GET.get("language", "")), options


def _page(
    request: PageRequest, wave: Wave, reading: Reading, entries: Sequence[Entry], **options: Any
) -> dict[str, Any]:
    page = Paginator(entries if wave.counted or wave.releases_made else [], 12).get_page(request.GET.get("page"))
    tables = tables_of(reading, wave, list(page), **options)
    return {
        "wave": wave,
        "release": options["release"],
        "page": page,
        "tables": tables,
        "notes": notes_of(tables),
        "has_dont_know": any(entry.marked for entry in entries),
        "languages": translations_of(reading.codebook.versions).languages(first=wave.version_id),
        "language": reading.codebook.language,
        "key": uuid4(),
    }


def toplines(request: PageRequest, wave_id: int) -> HttpResponse:
    wave, reading, options = _open(request, wave_id)
    latest = latest_questionnaire(wave.survey) if wave.is_open and reading.editor else None
    context = _page(request, wave, reading, tabled_questions(reading), **options)
    context |= {
        "survey": wave.survey,
        "design": design_of(wave),
        "facts": next((table.blocks[0].trends[0].facts[0] for table in context["tables"]), None),
        "newer": latest if latest and latest.pk != wave.version_id else None,
        "sampled": wave.cases.exclude(selection=None).count,
    }
    if not wave.batch_id:
        context |= wave.responses.aggregate(unfinished=Count("pk", filter=Q(status=Response.Status.IN_PROGRESS)))
    return render(request, "surveys/wave.html", context)


def banner(request: PageRequest, wave_id: int) -> HttpResponse:
    wave, reading, options = _open(request, wave_id)
    splits = tabled_questions(reading)
    usual = [reading.name_of(each) for each in splits if is_background(each) and len(each.choices) <= 8][:2]
    by = [*filter(None, dict.fromkeys(request.GET.getlist("by")))] if "by" in request.GET else usual
    entries = sorted(splits, key=is_background)
    context = {"wave": wave, "by": by, "splits": [(reading.name_of(each), each.title) for each in splits]}
    try:
        context |= _page(request, wave, reading, entries, by=by, **options)
    except InputError as error:
        return render(request, "surveys/banner.html", context | {"error": error.naming("The banner")}, status=400)
    return render(request, "surveys/banner.html", context)


def workbook(request: PageRequest, wave_id: int) -> FileResponse:
    wave, reading, options = _open(request, wave_id)
    return tables_file(wave, reading, by=[*filter(None, request.GET.getlist("by"))], **options)
