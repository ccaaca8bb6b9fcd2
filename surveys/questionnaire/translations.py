"""What a survey's published versions say in each of their languages."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache

from samplestats import InputError
from surveys import logic
from surveys.interviews.words import words_for
from surveys.questionnaire.engine import as_recorded
from surveys.questionnaire.models import Question, Survey, Version

LANGUAGE_HELP = "For the wording of questions and choices: a language's name or code. The default one unless given."

Published = tuple[tuple[int, datetime], ...]
"""Each version's id with the time of its last change, the latest first."""


@dataclass(frozen=True)
class Wording:
    """Of one question in one language. What has not been translated is blank."""

    label: str
    choices: Mapping[str, str]


@dataclass(frozen=True)
class Translations:
    """Of the versions that name any language."""

    by_version: Mapping[int, Sequence[logic.Language]]
    """The default first."""
    wordings: Mapping[tuple[int, str], Mapping[str, Wording]]
    """By version id and question name, and then by language, the default first."""

    def languages(self, first: int = 0) -> list[logic.Language]:
        """Of all versions, starting with those of the version `first`, or else of the latest."""
        versions = sorted(self.by_version, key=lambda pk: pk != first)
        return list(dict.fromkeys(each for pk in versions for each in self.by_version[pk]))

    def find(self, text: str) -> str:
        """The name of the language that is given by its name or code. Blank stays blank, for the default."""
        if not text:
            return ""
        for each in (languages := self.languages()):
            if text.casefold() in (each.name.casefold(), each.label.casefold(), each.code.casefold()):
                return each.name
        offered = ", ".join(each.name for each in languages if each.name)
        remedy = f"Choose among {offered}." if offered else "It names none, so leave this out."
        raise InputError("language", f'is "{text[:60]}", which is not a language of the questionnaire. {remedy}')

    def translated(self, questions: Sequence[Question], language: str) -> list[Question]:
        """Copies of one variable's. Words that a version leaves untranslated take another's translation, if any."""
        own = [self._glossary(each, language) for each in questions]
        lent = {key: text for glossary in reversed(own) for key, text in glossary.items()}
        return [_reworded(question, lent | glossary) for question, glossary in zip(questions, own, strict=True)]

    def _glossary(self, question: Question, language: str) -> dict[tuple[str, str], str]:
        """By a choice's code, or blank for the question itself, with the default wording."""
        if not (wording := self.wordings.get((question.version_id, question.name), {}).get(language)):
            return {}
        texts = {(str(c["code"]), c["label"]): wording.choices.get(str(c["code"])) for c in question.choices}
        return {key: text for key, text in (texts | {("", question.label): wording.label}).items() if text}


def published(survey: Survey) -> Published:
    return tuple(survey.versions.exclude(number=None).order_by("-number").values_list("pk", "changed_at"))


@lru_cache(maxsize=64)
def translations_of(versions: Published) -> Translations:
    named = Version.objects.filter(pk__in=[pk for pk, _ in versions], definition__languages__0__isnull=False)
    languages, wordings = {}, {}
    for pk, definition in named.order_by("-number").values_list("pk", "definition"):
        form = logic.Form(logic.Questionnaire.model_validate(definition))
        languages[pk] = form.languages
        for variable in logic.variables(form):
            wordings[pk, variable.name] = {
                each.name: _wording(variable, each, default=each is form.languages[0]) for each in form.languages
            }
    return Translations(languages, wordings)


def _wording(variable: logic.Variable, language: logic.Language, *, default: bool) -> Wording:
    words = words_for(language)

    def own(text: dict[str, str]) -> str:
        return as_recorded(text.get(language.name) or words.added(text) or (text.get("", "") if default else ""))

    return Wording(own(variable.label), {choice.name: own(choice.label) for choice in variable.choices})


def _reworded(question: Question, glossary: Mapping[tuple[str, str], str]) -> Question:
    made = copy(question)
    made.label = glossary.get(("", question.label), question.label)
    made.choices = [c | {"label": glossary.get((str(c["code"]), c["label"]), c["label"])} for c in question.choices]
    return made
