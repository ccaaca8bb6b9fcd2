"""Rules on the interview as a whole: its order, its length and its languages."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from surveys.logic.advice.asked import Advice, Asked, asked_in
from surveys.logic.document import Questionnaire
from surveys.logic.form.texts import languages_of
from surveys.logic.translations import phrases_in

LONGEST_MINUTES = 15
_WORDS_A_SECOND = {"phone": 2.5, "web": 4.0}
_SECONDS_TO_ANSWER = {"note": 0, "text": 12, "rank": 15, "select_multiple": 8, "integer": 6, "decimal": 6}
_SENSITIVE = re.compile(
    r"\b(?:income|salary|earn|earnings|debts?|savings|religion|religious|sexual\w*|have sex|had sex|hiv|abortion|"
    r"illegal\w*|cannabis|cocaine|arrested|convicted|criminal record|suicid\w+|mental (?:health|illness)|"
    r"immigration status|ethnicity|ethnic group|your race|bribes?|domestic violence|abused)\b"
)


@dataclass(frozen=True)
class Length:
    """Rough minutes for a typical interview."""

    phone: float
    web: float


def length_of(questionnaire: Questionnaire) -> Length:
    return _length(asked_in(questionnaire))


def _length(asked: list[Asked]) -> Length:
    return Length(**{mode: sum(_seconds(each, pace) for each in asked) / 60 for mode, pace in _WORDS_A_SECOND.items()})


def _seconds(asked: Asked, words_a_second: float) -> float:
    # Nobody goes through a long list to its end, or through a table's scale again for each row.
    read = [asked.label, *([] if asked.in_table else asked.answers[:8])]
    words = sum(len(text.split()) for text in read)
    return asked.times * (words / words_a_second + _SECONDS_TO_ANSWER.get(asked.item.type, 4))


def too_long(asked: list[Asked]) -> Iterator[Advice]:
    length = _length(asked)
    if round(length.phone) > LONGEST_MINUTES:
        message = f"It takes about {length.phone:.0f} minutes by phone and {length.web:.0f} on the web."
        yield Advice("too_long", "", f"{message} Drop questions, or ask some of only part of the sample.")


def sensitive_early(asked: Iterable[Asked]) -> Iterator[Advice]:
    """Early is among the first five questions, and in the first third."""
    questions = [each for each in asked if each.item.type not in ("note", "acknowledge")]
    for each in questions[: min(5, (len(questions) + 1) // 3)]:
        if found := _SENSITIVE.search(each.label):
            message = f"A sensitive subject (“{found[0]}”) comes early. Move it towards the end."
            yield Advice("sensitive_early", each.item.name, message)


def untranslated(questionnaire: Questionnaire) -> Iterator[Advice]:
    languages = languages_of(questionnaire)
    phrases = list(phrases_in(questionnaire)) if len(languages) > 1 else []
    for language in languages:
        if missing := [phrase for phrase in phrases if phrase.lacks(language, languages[0])]:
            count = f"{len(missing)} texts have" if len(missing) > 1 else "One text has"
            message = f"{count} no {language.label} translation, starting at {missing[0].owner}."
            yield Advice("untranslated", "", message, language.name)
