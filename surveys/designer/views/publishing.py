"""Checking a draft and publishing it, and reading and comparing versions."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from samplestats import InputError
from samplewise.accounts.current import PageRequest
from samplewise.errors import Conflict
from surveys.designer.access import work_for
from surveys.designer.documents.codebook import entries_of
from surveys.designer.documents.comparison import compare
from surveys.designer.editing import read_edit
from surveys.designer.editing.bench import writing_language
from surveys.designer.review import review
from surveys.designer.rules import Subjects
from surveys.designer.services import edit_draft
from surveys.designer.views.designing import revision_in
from surveys.logic.advice import length_of
from surveys.logic.form.texts import languages_of
from surveys.logic.translations import keyed
from surveys.questionnaire.drafts import latest_published, work_on
from surveys.questionnaire.renames import mark_renames, new_names
from surveys.questionnaire.services import publish


@never_cache
def review_page(request: PageRequest, survey_id: int) -> HttpResponse:
    work = work_for(request.user, survey_id)
    if request.method == "POST":
        return _act(request, survey_id)
    questionnaire = work.draft.questionnaire
    subjects, items = Subjects(questionnaire, writing_language(questionnaire)), keyed(questionnaire)
    remarks = [
        (each, f"{subjects.number(item)} {subjects.say(item.label) or item.name}" if item else "")
        for each in review(work, thorough=True)
        for item in [items.get(each.item)]
    ]
    latest = latest_published(work.survey)
    context = {
        "survey": work.survey,
        "work": work,
        "faults": [pair for pair in remarks if pair[0].level == "fault"],
        "advice": [pair for pair in remarks if pair[0].level != "fault" and not pair[0].dismissed],
        "dismissed": [pair for pair in remarks if pair[0].dismissed],
        "length": length_of(questionnaire),
        "latest": latest,
        "new_names": new_names(work),
        "differences": compare(work_on(work.survey, latest), work) if latest and work.is_draft else [],
    }
    return render(request, "surveys/designer/review.html", context)


def _act(request: PageRequest, survey_id: int) -> HttpResponse:
    posted, revision = request.POST, revision_in(request.POST)
    try:
        if was := {key.removeprefix("was:"): str(posted[key]) for key in posted if key.startswith("was:")}:
            revision = mark_renames(survey_id=survey_id, by=request.user, revision=revision, was=was).revision
        if advice := posted.get("dismiss") or posted.get("restore"):
            edit = read_edit({"action": "dismiss", "advice": advice, "restore": "restore" in posted})
            edit_draft(survey_id=survey_id, by=request.user, revision=revision, edit=edit)
        elif "renames" in posted:
            messages.success(request, "Saved. Renamed questions will keep their trends.")
        else:
            version = publish(survey_id=survey_id, by=request.user, revision=revision)
            if "wave" in posted:
                return redirect("surveys:new_wave", survey_id)
            messages.success(request, f"{version} is published. The next wave that you open will ask it.")
            return redirect("surveys:versions", survey_id)
    except InputError as error:
        messages.error(request, error.naming("Your choice"))
    except Conflict as conflict:
        messages.error(request, str(conflict))
    return redirect(request.path)


@never_cache
def versions(request: PageRequest, survey_id: int) -> HttpResponse:
    """Compares the latest two, unless the address names others."""
    survey = work_for(request.user, survey_id).survey
    listed = survey.versions.exclude(number=None, batch__isnull=False).defer("definition").select_related("by")
    found = sorted(listed.annotate(asks=Count("questions")), key=lambda each: -(each.number or 2**31))
    names = [str(each.number or "draft") for each in found]
    context: dict[str, object] = {"survey": survey, "versions": list(zip(names, found, strict=True))}
    if len(found) > 1:
        old, new = request.GET.get("old", names[1]), request.GET.get("new", names[0])
        differences = compare(work_for(request.user, survey_id, old), work_for(request.user, survey_id, new))
        context |= {"old": old, "new": new, "differences": differences}
    return render(request, "surveys/designer/versions.html", context)


@never_cache
def codebook(request: PageRequest, survey_id: int, version: str) -> HttpResponse:
    work = work_for(request.user, survey_id, version)
    entries = entries_of(work.draft.questionnaire, language := request.GET.get("language", ""))
    context = {
        "survey": work.survey,
        "work": work,
        "which": version,
        "page": Paginator(entries, 100).get_page(request.GET.get("page")),
        "languages": languages_of(work.draft.questionnaire),
        "language": language,
    }
    return render(request, "surveys/designer/codebook.html", context)
