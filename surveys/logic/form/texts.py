"""Wording with outputs in it, and the languages that a form is offered in."""

import re
from dataclasses import dataclass

from surveys.logic.document import Choice, Group, Question, Questionnaire, Text, walk

# A reference, or a look-up such as instance('towns')/root/item[name = ${town}]/label.
OUTPUT = re.compile(r"(instance\(['\"][^'\"]+['\"]\)/root/item(?:\[[^\[\]]*\])*/[\w\-]+|\$\{[^{}]*\})")
_RIGHT_TO_LEFT = {"ar", "arc", "ckb", "dv", "fa", "he", "prs", "ps", "sd", "syr", "ug", "ur", "yi"}
_RIGHT_TO_LEFT_NAMES = {"arabic", "dari", "farsi", "hebrew", "pashto", "persian", "sorani", "urdu"}


@dataclass(frozen=True)
class Language:
    name: str
    """The key of its wording, which is "" for wording that names no language."""
    label: str
    code: str
    """Such as `en`, where the name ends in one."""
    right_to_left: bool


def _language(name: str) -> Language:
    found = re.fullmatch(r"(.*?) ?\(([A-Za-z]{2,3}(?:-\w+)*)\)|([a-z]{2})", name)
    label, code = (found[1] or name, found[2] or found[3]) if found else (name, "")
    named_so = label.lower() in _RIGHT_TO_LEFT_NAMES or bool(re.search("[\u0590-\u08ff]", label))
    return Language(name, label or "Default", code, named_so or code.lower().partition("-")[0] in _RIGHT_TO_LEFT)


def languages_of(questionnaire: Questionnaire) -> list[Language]:
    """At least one language, with the default first."""
    names, default = list(questionnaire.languages), questionnaire.settings.default_language
    if default in names or not names or any("" in item.label for item in walk(questionnaire.items)):
        names.insert(0, default)
    return [_language(name) for name in dict.fromkeys(names)]


def texts_of(part: Question | Group | Choice) -> dict[str, Text]:
    """Each translatable column of an item or choice."""
    columns = ("label", "hint", "guidance_hint", "required_message", "constraint_message")
    return {column: getattr(part, column) for column in columns if hasattr(part, column)} | {
        str(kind): text for kind, text in part.media.items()
    }
