"""Every piece of wording that respondents read, for translating."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from surveys.logic.document import Choice, Group, Question, Questionnaire, Text, walk, wording
from surveys.logic.form.nodes import UNSEEN
from surveys.logic.form.texts import OUTPUT, Language, languages_of

WORDED = ("label", "hint", "guidance_hint", "required_message", "constraint_message")


@dataclass(frozen=True)
class Phrase:
    key: str
    """`question/column` or `list/choice/code`."""
    owner: str
    """The question, or for a choice the first question that offers it."""
    column: str
    text: Text

    def own(self, language: Language, default: Language) -> str:
        """Its wording in this language, with no falling back. Wording that names no language is the default's."""
        return self.text.get(language.name) or (self.text.get("", "") if language == default else "")

    def lacks(self, language: Language, default: Language) -> bool:
        """Bare numbers need no translation."""
        if self.own(language, default):
            return False
        return any(letter.isalpha() for wording in self.text.values() for letter in OUTPUT.sub("", wording))


def keyed(questionnaire: Questionnaire) -> dict[str, Question | Group]:
    """Every question and group by its name. Where names recur in different groups, the second is `name~2`."""
    seen: Counter[str] = Counter()
    found = {}
    for item in walk(questionnaire.items):
        seen[item.name] += 1
        found[item.name if seen[item.name] == 1 else f"{item.name}~{seen[item.name]}"] = item
    return found


def phrases_in(questionnaire: Questionnaire) -> Iterator[Phrase]:
    """In the order of the interview, each list after the first question that uses it."""
    lists = questionnaire.external_choice_lists | questionnaire.choice_lists
    for key, item in keyed(questionnaire).items():
        if item.type in UNSEEN:
            continue
        for column in WORDED:
            if text := getattr(item, column, None):
                yield Phrase(f"{key}/{column}", key, column, text)
        if isinstance(item, Question):
            for choice in lists.pop(item.choices, []):
                if choice.label:
                    yield Phrase(f"{item.choices}/choice/{choice.name}", key, "choice", choice.label)


def title_column(language: Language) -> str:
    """XLSForm has one title. Its translations are kept as further settings, which other tools pass over."""
    return "form_title_" + re.sub(r"\W+", "_", (language.code or language.label).lower())


def title_in(questionnaire: Questionnaire, language: Language) -> str:
    """Empty if the title has no translation into this language."""
    return questionnaire.settings.extra.get(title_column(language), "")


def lend_translations(questionnaire: Questionnaire, borrowers: Iterable[Choice], languages: Iterable[str]) -> None:
    """A choice that lacks a language takes it from the first that is worded alike, so "Yes" is translated once."""
    default, wanted = languages_of(questionnaire)[0].name, set(languages)
    known: dict[str, Text] = {}
    for choice in (choice for choices in questionnaire.choice_lists.values() for choice in choices):
        words = wording(choice.label, default)
        known[words] = {name: text for name, text in choice.label.items() if name in wanted} | known.get(words, {})
    for choice in borrowers:
        choice.label |= known.get(wording(choice.label, default), {}) | choice.label


@dataclass(frozen=True)
class Outdated:
    """A translation that stayed as it was while the default language was reworded."""

    phrase: Phrase
    language: Language
    original: str
    """What it is a translation of."""


def outdated_since(earlier: Questionnaire, later: Questionnaire, renamed: Mapping[str, str]) -> Iterator[Outdated]:
    """`renamed` gives the earlier names by the later. Capitals and punctuation are no rewording."""

    def identity(phrase: Phrase, owner: str) -> tuple[str, str]:
        return owner, phrase.key.partition("/")[2]

    default, *others = languages_of(later)
    before = {identity(phrase, phrase.owner): phrase.text for phrase in phrases_in(earlier)}
    for phrase in phrases_in(later):
        old = before.get(identity(phrase, renamed.get(phrase.owner, phrase.owner)), {})
        original = old.get(default.name) or old.get("", "")
        if original and _letters(original) != _letters(phrase.own(default, default)):
            kept = (each for each in others if each.name in old and old[each.name] == phrase.text.get(each.name))
            yield from (Outdated(phrase, language, original) for language in kept)


def _letters(words: str) -> str:
    return re.sub(r"[\W_]+", "", words.casefold())
