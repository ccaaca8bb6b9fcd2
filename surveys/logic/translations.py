"""Every piece of wording that respondents read, for translating."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from surveys.logic.document import Group, Question, Questionnaire, Text, walk
from surveys.logic.form.nodes import UNSEEN
from surveys.logic.form.texts import OUTPUT, Language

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
