"""Edits to a questionnaire's languages and translations."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Literal

from samplestats import InputError
from surveys.designer.editing.bench import Bench, Command
from surveys.logic import Questionnaire, walk
from surveys.logic.document import Cell, Text
from surveys.logic.form.texts import languages_of, texts_of
from surveys.logic.translations import lend_translations, phrases_in, title_column


class AddLanguage(Command):
    action: Literal["add_language"]
    language: Cell
    written_in: Cell = ""
    """The language of the wording so far. It is needed while that has no name."""

    def apply(self, bench: Bench) -> str:
        questionnaire = bench.questionnaire
        if not bench.language:
            first = _new_name(questionnaire, self.written_in or questionnaire.settings.default_language, "written_in")
            for text in _texts(questionnaire):
                if "" in text:
                    text.setdefault(first, text.pop(""))
            questionnaire.languages.insert(0, first)
            questionnaire.settings.default_language = first
        questionnaire.languages.append(name := _new_name(questionnaire, self.language, "language"))
        return f"Add {name}"


class DefaultLanguage(Command):
    action: Literal["default_language"]
    language: str

    def apply(self, bench: Bench) -> str:
        check_known(bench.questionnaire, self.language)
        # Wording that names no language is the old default's, and must not pass for the new one's.
        earlier = languages_of(bench.questionnaire)[0].name or "Default"
        for text in _texts(bench.questionnaire):
            if "" in text:
                text.setdefault(earlier, text.pop(""))
        bench.questionnaire.languages = list(dict.fromkeys([self.language, earlier, *bench.questionnaire.languages]))
        settings = bench.questionnaire.settings
        settings.default_language = self.language
        new, *others = languages_of(bench.questionnaire)
        if title := settings.extra.pop(title_column(new), ""):
            settings.extra[title_column(next((each for each in others if each.name == earlier), new))] = settings.title
            settings.title = title
        return f"Make {self.language} the default"


class RemoveLanguage(Command):
    action: Literal["remove_language"]
    language: str

    def apply(self, bench: Bench) -> str:
        check_known(bench.questionnaire, self.language)
        if self.language == languages_of(bench.questionnaire)[0].name:
            raise InputError("language", "is the default. Make another language the default first.")
        bench.questionnaire.languages.remove(self.language)
        for text in _texts(bench.questionnaire):
            text.pop(self.language, None)
        return f"Remove {self.language}"


class Retitle(Command):
    action: Literal["retitle"]
    titles: dict[str, Cell]
    """What respondents see above each page, by language. An empty one gives way to the default language's."""

    def apply(self, bench: Bench) -> str:
        settings, languages = bench.questionnaire.settings, languages_of(bench.questionnaire)
        for name, typed in self.titles.items():
            title = " ".join(typed.split())
            if name in ("", languages[0].name):
                settings.title = title
                continue
            check_known(bench.questionnaire, name)
            column = title_column(next(each for each in languages if each.name == name))
            settings.extra = {key: cell for key, cell in (settings.extra | {column: title}).items() if cell}
        return "Change the title"


class Translate(Command):
    action: Literal["translate"]
    language: str
    texts: dict[str, Cell]
    """By `QUESTION/label`, `QUESTION/hint` and so on, or `LIST/choice/CODE`. An empty text removes the translation."""

    def apply(self, bench: Bench) -> str:
        check_known(bench.questionnaire, self.language)
        phrases = {phrase.key: phrase.text for phrase in phrases_in(bench.questionnaire)}
        for key, wording in self.texts.items():
            if key not in phrases:
                raise InputError("item", f"is “{key[:80]}”, and the draft has no such text.")
            phrases[key].pop(self.language, None)
            phrases[key].update({self.language: wording.strip()} if wording.strip() else {})
        given = {id(phrases[key]) for key in self.texts}
        choices = (choice for choices in bench.questionnaire.choice_lists.values() for choice in choices)
        lend_translations(
            bench.questionnaire, (each for each in choices if id(each.label) not in given), [self.language]
        )
        return f"Translate into {self.language}"


def _texts(questionnaire: Questionnaire) -> Iterator[Text]:
    lists = [*questionnaire.choice_lists.values(), *questionnaire.external_choice_lists.values()]
    for item in walk(questionnaire.items):
        yield from texts_of(item).values()
    for choice in (choice for choices in lists for choice in choices):
        yield from texts_of(choice).values()


def _new_name(questionnaire: Questionnaire, typed: str, parameter: str) -> str:
    name = " ".join(unicodedata.normalize("NFKC", typed).split())
    if not re.fullmatch(r"[^:<>\"]{1,60}", name):
        raise InputError(parameter, "needs a short name with its code, such as Français (fr).")
    if name.casefold().replace(" ", "") in (each.casefold().replace(" ", "") for each in questionnaire.languages):
        raise InputError(parameter, f"is {name}, which the questionnaire has already.")
    return name


def check_known(questionnaire: Questionnaire, language: str) -> None:
    if language not in questionnaire.languages:
        raise InputError("language", f"must be one of the questionnaire's: {', '.join(questionnaire.languages)}.")
