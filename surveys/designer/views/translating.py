from collections.abc import Iterator
from urllib.parse import urlencode

from django import forms
from django.conf.locale import LANG_INFO
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from samplewise.accounts.current import PageRequest
from samplewise.ui.forms import errors_on
from surveys.designer.access import work_for
from surveys.designer.editing import read_edit
from surveys.designer.editing.bench import writing_language
from surveys.designer.review import outdated_translations
from surveys.designer.rules import Subjects
from surveys.designer.services import edit_draft
from surveys.designer.views.designing import revision_in
from surveys.logic.form.texts import Language, languages_of
from surveys.logic.translations import Phrase, phrases_in, title_in

_PARTS = {
    "hint": "Hint", "guidance_hint": "Interviewer's note", "required_message": "If left blank",
    "constraint_message": "If the check fails", "choice": "Choice",
}  # fmt: skip
_DONE = {"add_language": "{} is added.", "translate": "The translations are saved."}


_KNOWN = [
    (f"{each['name_local'][:1].upper()}{each['name_local'][1:]} ({code})", each["name"], each["name_local"], code)
    for code, each in LANG_INFO.items()
    if "name" in each
]
_FULL_NAMES = {spelling.casefold(): spellings[0] for spellings in _KNOWN for spelling in spellings}


class LanguageField(forms.CharField):
    """Takes "Spanish" as "Español (es)": respondents look for the own name, and their browsers ask by the code."""

    widget = forms.TextInput({"list": "known-languages"})

    def to_python(self, value: object) -> str:
        typed = super().to_python(value) or ""
        return _FULL_NAMES.get(typed.casefold(), typed)


class LanguageForm(forms.Form):
    written_in = LanguageField(max_length=60, label="The wording so far is in", initial="English (en)")
    language = LanguageField(
        max_length=60, label="New language", help_text="Such as French. If it is not offered, add its code: Wolof (wo)."
    )


@never_cache
def translations(request: PageRequest, survey_id: int) -> HttpResponse:
    work = work_for(request.user, survey_id)
    questionnaire, action = work.draft.questionnaire, request.POST.get("action")
    adding, saving = LanguageForm(request.POST if action == "add_language" else None), forms.Form(request.POST)
    if writing_language(questionnaire):
        del adding.fields["written_in"]
    if action and (action != "add_language" or adding.is_valid()):
        with errors_on(adding if adding.is_bound else saving):
            given = adding.cleaned_data if adding.is_bound else _posted(request)
            edit = read_edit({"action": action, **given})
            edit_draft(survey_id=survey_id, by=request.user, revision=revision_in(request.POST), edit=edit)
            messages.success(
                request, _DONE.get(action, "The change is saved.").format(language := given.get("language"))
            )
            return redirect(
                f"{request.path}?{urlencode(request.GET.dict() | ({'language': language} if language else {}))}"
            )
    languages = languages_of(questionnaire)
    source = languages[0]
    target = next((each for each in languages[1:] if each.name == request.GET.get("language")), languages[-1])
    phrases = list(phrases_in(questionnaire))
    outdated = {each.phrase.key: each.original for each in outdated_translations(work)[1] if each.language == target}
    shown = [
        each
        for each in _each_once(phrases, source, target)
        if "missing" not in request.GET or each.lacks(target, source) or each.key in outdated
    ]
    page = Paginator(shown, 100).get_page(request.GET.get("page"))
    subjects = Subjects(questionnaire, source.name)
    context = {
        "survey": work.survey,
        "work": work,
        "adding": adding,
        "refusals": saving.non_field_errors(),
        "languages": [
            (each, sum(phrase.lacks(each, source) for phrase in _each_once(phrases, source, each)))
            for each in languages
        ],
        "known_languages": sorted(_KNOWN, key=lambda spellings: spellings[1]),
        "outdated": len(outdated),
        "source": source,
        "titles": [
            (source, questionnaire.settings.title),
            *((each, title_in(questionnaire, each)) for each in languages[1:]),
        ],
        "target": target if target != source else None,
        "page": page,
        "rows": [
            _row(request, phrase, subjects, source, target) | {"original": outdated.get(phrase.key, "")}
            for phrase in page
        ],
    }
    return render(request, "surveys/designer/translations.html", context)


def _each_once(phrases: list[Phrase], source: Language, target: Language) -> Iterator[Phrase]:
    """Of untranslated choices that are worded alike, the first: saving its translation gives it to the others."""
    waiting = set()
    for phrase in phrases:
        if phrase.column == "choice" and phrase.lacks(target, source):
            if (words := phrase.own(source, source)) and words in waiting:
                continue
            waiting.add(words)
        yield phrase


def _posted(request: PageRequest) -> dict[str, object]:
    """Only the texts that were changed, so that translators of different questions do not clash."""
    if request.POST["action"] == "retitle":
        return {"titles": {name[6:]: text for name, text in request.POST.items() if name.startswith("title:")}}
    given: dict[str, object] = {"language": request.POST.get("language", "")}
    if request.POST["action"] == "translate":
        given["texts"] = {
            name.removeprefix("text:"): text.replace("\r\n", "\n")
            for name, text in request.POST.items()
            if name.startswith("text:") and isinstance(text, str) and text != request.POST.get(f"was:{name[5:]}")
        }
    return given


def _row(
    request: PageRequest, phrase: Phrase, subjects: Subjects, source: Language, target: Language
) -> dict[str, str]:
    stored = phrase.own(target, source)
    was = request.POST.get(f"was:{phrase.key}", stored)
    typed = request.POST.get(f"text:{phrase.key}", was)
    return {
        "key": phrase.key,
        "place": _PARTS.get(phrase.column) or _called(phrase.owner, subjects),
        "column": phrase.column,
        "source": phrase.own(source, source) or subjects.say(phrase.text),
        "was": stored,
        "text": stored if typed == was else typed,
        "theirs": stored if typed != was and was.replace("\r\n", "\n") != stored else "",
    }


def _called(name: str, subjects: Subjects) -> str:
    return (subjects.number(subjects.questions[name]) or "Note") if name in subjects.questions else "Heading"
