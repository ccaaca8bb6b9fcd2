"""The designer. Its script posts each edit here, and puts the panes of the reply in their places."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.http import HttpResponse, JsonResponse, QueryDict
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from samplestats import InputError
from samplewise.accounts.current import PageRequest
from samplewise.errors import Conflict
from surveys.designer import services
from surveys.designer.access import work_for
from surveys.designer.editing import Edit, read_edit
from surveys.designer.editing.bench import writing_language
from surveys.designer.editing.choices import choosers
from surveys.designer.editing.content import Update
from surveys.designer.editing.palette import SECTIONS
from surveys.designer.editor import Editor, mark_of
from surveys.designer.outline import outline
from surveys.designer.posted import filled_rows, update_from
from surveys.designer.preview import preview_of
from surveys.designer.review import review
from surveys.designer.rules import Subjects
from surveys.interviews.conductor import sheet_of
from surveys.logic.advice import length_of
from surveys.logic.form.nodes import UNSEEN
from surveys.logic.form.texts import languages_of
from surveys.logic.translations import keyed
from surveys.questionnaire.access import survey_to_edit
from surveys.questionnaire.drafts import Work, refuse_if_changed, step_back
from surveys.questionnaire.media import MEDIA_TYPES, add_under_free_name
from surveys.questionnaire.models import Change

_FIELDS = {
    "name": "The name", "relevant": "The skip rule", "constraint": "The check", "choices": "The choices",
    "missing": "The codes", "file": "The file", "target": "That place", "edit": "That change",
    "choice": "That choice",
}  # fmt: skip
_AFTER_TYPING = ("status", "outline", "remarks", "preview")


@dataclass
class Screen:
    request: PageRequest
    work: Work
    key: str

    @cached_property
    def subjects(self) -> Subjects:
        questionnaire = self.work.draft.questionnaire
        return Subjects(questionnaire, writing_language(questionnaire))

    @cached_property
    def editor(self) -> Editor | None:
        """Of the item asked for, or else of the first that respondents see."""
        items = keyed(self.subjects.questionnaire)
        first = min(items, key=lambda name: items[name].type in UNSEEN, default=None)
        key = self.key if self.key in items else first
        published = set(self.work.survey.variables.values_list("name", flat=True))
        return None if key is None else Editor(key, items[key], self.subjects, published)

    def context(self) -> dict[str, Any]:
        work, editor, remarks = self.work, self.editor, review(self.work)
        standing = [remark for remark in remarks if not remark.dismissed]
        own = [remark for remark in standing if editor and remark.item == editor.item.name]
        rows = {row.name for row in choosers(editor.item) if row is not editor.item} if editor else set()
        languages = languages_of(work.draft.questionnaire)
        language = next((each for each in languages if each.name == self.request.GET.get("language")), languages[0])
        interview = editor and preview_of(editor.item, Subjects(work.draft.questionnaire, language.name))
        return {
            "survey": work.survey,
            "work": work,
            "editor": editor,
            "palette": SECTIONS,
            "media_endings": ",".join(MEDIA_TYPES),
            "lines": lambda: outline(self.subjects, remarks),
            "remarks": own + [remark for remark in standing if remark.item in rows],
            "troubles": {each.column: each.message for each in own if each.about},
            "faults": sum(remark.level == "fault" for remark in standing),
            "advice": sum(remark.level != "fault" for remark in standing),
            "length": lambda: length_of(work.draft.questionnaire),
            "undo": lambda: work.next_on(Change.Stack.UNDO),
            "redo": lambda: work.next_on(Change.Stack.REDO),
            **(sheet_of(interview, work.version.pk) if interview and work.version else {}),
            "languages": languages,
            "language": language,
        }

    def reply(self, names: tuple[str, ...], **notes: dict[str, str]) -> JsonResponse:
        """Panes by name, and new values for inputs of the editor's form by id."""
        context = self.context()
        drawn = {name: render_to_string(f"surveys/designer/{name}.html", context, self.request) for name in names}
        key = self.editor.key if self.editor else ""
        notes = {"troubles": context["troubles"], "values": {}} | notes
        return JsonResponse({"revision": self.work.revision, "item": key, "panes": drawn, **notes})


@never_cache
def designer(request: PageRequest, survey_id: int) -> HttpResponse:
    screen = Screen(request, work_for(request.user, survey_id), request.GET.get("item", ""))
    return render(request, "surveys/designer/designer.html", screen.context())


@never_cache
def panes(request: PageRequest, survey_id: int) -> HttpResponse:
    """On picking an item. The outline is sent only if the draft has changed since the page saw it."""
    screen = Screen(request, work_for(request.user, survey_id), request.GET.get("item", ""))
    unchanged = request.GET.get("revision") == str(screen.work.revision)
    return screen.reply(("editor", "remarks", "preview") if unchanged else ("editor", *_AFTER_TYPING))


def condition(request: PageRequest, survey_id: int) -> HttpResponse:
    """One row of a skip rule's menus."""
    editor = Screen(request, work_for(request.user, survey_id), request.GET.get("item", "")).editor
    row = editor and editor.new_condition(request.GET.get("question", ""))
    return render(request, "surveys/designer/condition.html", {"editor": editor, "row": row})


@require_POST
def edit(request: PageRequest, survey_id: int) -> HttpResponse:
    survey_to_edit(request.user, survey_id)
    try:
        return _carry_out(request, survey_id, revision_in(request.POST))
    except InputError as error:
        message = error.naming(_FIELDS.get(error.parameter or "", error.parameter))
        return JsonResponse({"error": message, "field": error.parameter}, status=400)
    except Conflict as conflict:
        return JsonResponse(
            {"error": str(conflict), "revision": work_for(request.user, survey_id).revision}, status=409
        )


def revision_in(posted: QueryDict) -> int:
    if not ((revision := posted.get("revision", "")).isdecimal() and len(revision) < 10):
        raise InputError(None, "Reload the page and try again.")
    return int(revision)


def _carry_out(request: PageRequest, survey_id: int, revision: int) -> JsonResponse:
    posted, by = request.POST, request.user
    action, key, file = posted.get("action", ""), posted.get("item", ""), request.FILES.get("file")
    if action == "update":
        return _update(request, survey_id, revision)
    if action in Change.Stack.values:
        work, step = step_back(survey_id=survey_id, by=by, revision=revision, stack=Change.Stack(action))
        items = keyed(work.draft.questionnaire)
        key = next((name for name in (key, *items) if name in items and f"item {name}" in step.touched), key)
    elif action == "illustrate" and file:
        name = add_under_free_name(survey_id=survey_id, by=by, file=file)
        where = {"item": key, "choice": posted.get("choice"), "language": posted.get("language", "")}
        shown = read_edit({"action": "show_media", "name": name, **where})
        work, key = services.edit_draft(survey_id=survey_id, by=by, revision=revision, edit=shown)
    elif action == "attach" and file:
        work, name = services.attach_lookup(survey_id=survey_id, by=by, revision=revision, file=file)
        chosen = QueryDict(mutable=True)
        chosen["file"] = name
        work, key = _edited(request, work, work.revision, update_from(chosen, _editor(request, work, work.revision)))
    else:
        given = {name: posted[name] for name in posted if name not in ("revision", "csrfmiddlewaretoken")}
        work, key = services.edit_draft(survey_id=survey_id, by=by, revision=revision, edit=read_edit(given))
    return Screen(request, work, key).reply(("editor", *_AFTER_TYPING))


def _editor(request: PageRequest, work: Work, revision: int) -> Editor:
    editor = Screen(request, work, key := request.POST.get("item", "")).editor
    if not editor or editor.key != key:
        refuse_if_changed(work, revision)
        raise InputError(None, "This question is no longer in the draft. Reload the page.")
    return editor


def _edited(request: PageRequest, work: Work, revision: int, edit: Edit) -> tuple[Work, str]:
    continues = "continues" in request.POST
    return services.edit_draft(
        survey_id=work.survey.pk, by=request.user, revision=revision, edit=edit, continues=continues
    )


def _update(request: PageRequest, survey_id: int, revision: int) -> JsonResponse:
    """The form stays in place while someone types in it, and gets the names and codes that were made up for it."""
    posted, work = request.POST, work_for(request.user, survey_id)
    update = update_from(posted, _editor(request, work, revision))
    screen = Screen(request, *_edited(request, work, revision, update))
    assert isinstance(update, Update)
    assert screen.editor
    item = screen.editor.item
    values = {"name": item.name, "relevant": item.relevant, "constraint": getattr(item, "constraint", "")}
    choices = dict(zip(filled_rows(posted, "choice"), update.choices or [], strict=False))
    values |= {row: choice.name for row, choice in choices.items()}
    statements = filled_rows(posted, "statement") or posted.getlist("statement-id")
    values |= dict(zip(statements, (each.name for each in update.statements or []), strict=False))
    marks = {row: mark_of(choice) for row, choice in choices.items()}
    menus = tuple(f"{zone}_menus" for zone in ("rule", "check") if posted.get(f"{zone}-from") == "typed")
    return screen.reply(
        (*_AFTER_TYPING, *(("editor",) if "redraw" in posted else ()), *menus), values=values, marks=marks
    )
