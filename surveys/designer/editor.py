"""The form on which one question or group is edited: what it shows. `posted.py` reads what it sends."""

import re
from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from surveys.designer.checks import MEASURES, Limits, Measure
from surveys.designer.editing.bench import shortened, users_of
from surveys.designer.editing.choices import choosers, list_of
from surveys.designer.editing.palette import FROM_FILE, SCALES, SECTIONS, Kind, is_table, kind_of
from surveys.designer.rules import RuleRow, Subjects
from surveys.logic import Choice, Group, Question, walk, wording
from surveys.logic.conditions import Condition, Join
from surveys.logic.document import MEANINGS, Text, yes_or_no
from surveys.logic.form.nodes import METADATA, UNSEEN
from surveys.logic.form.texts import Language, languages_of
from surveys.logic.renaming import cascade_of
from surveys.logic.translations import WORDED, keyed

MOST_ROWS = 1_000
"""A longer list is kept as it is, and edited in a spreadsheet."""
_PROVISIONAL = re.compile(r"(question|group|row)(_\d+)*")
_NOT_TYPES = ("yes_no", "scale", "table", "group", "repeat")
_LOOKS = {"select_one": ("minimal", "Show as a drop-down list"), "text": ("multiline", "Give room for several lines")}


@dataclass(frozen=True)
class Row:
    """A choice, or a table's statement."""

    label: str = ""
    code: str = ""
    was: str = ""
    mark: str = ""
    parent: str = ""
    media: Sequence[tuple[str, str]] = ()


@dataclass(frozen=True)
class Editor:
    key: str
    item: Question | Group
    subjects: Subjects
    published: Container[str] = ()

    def slot(self, text: Text) -> str:
        """The key under which a text keeps its wording in the default language."""
        return "" if "" in text and self.subjects.language not in text else self.subjects.language

    def own(self, text: Text) -> str:
        return text.get(self.slot(text), "")

    def settled(self, name: str) -> str:
        """Empty for a name that the designer made up, which then follows the wording."""
        return "" if _PROVISIONAL.fullmatch(name) and name not in self.published else name

    @property
    def name(self) -> str:
        return self.settled(self.item.name)

    @property
    def texts(self) -> dict[str, str]:
        return {column: self.own(getattr(self.item, column, {})) for column in WORDED}

    @property
    def translations(self) -> list[tuple[Language, str]]:
        """Its wording in each other language."""
        return [(each, self.item.label.get(each.name, "")) for each in self._languages[1:]]

    @property
    def media(self) -> list[tuple[str, str]]:
        return self._files_of(self.item)

    @cached_property
    def _languages(self) -> Sequence[Language]:
        return languages_of(self.subjects.questionnaire)

    def _files_of(self, part: Question | Group | Choice) -> list[tuple[str, str]]:
        """Their names, each with the languages that get it unless all do."""
        languages = self._languages
        found: dict[str, list[str]] = defaultdict(list)
        for names, language in product(part.media.values(), languages):
            found[wording(names, language.name, languages[0].name)].append(language.label)
        return [
            (name, ", ".join(shown) * (len(shown) < len(languages))) for name, shown in found.items() if name.strip("-")
        ]

    @property
    def kind(self) -> Kind:
        return kind_of(self.item)

    @property
    def number(self) -> str:
        return self.subjects.number(self.item)

    @property
    def types(self) -> dict[str, dict[str, Kind]]:
        offered = {
            title: {name: kind for name, kind in section.items() if name not in _NOT_TYPES}
            for title, section in SECTIONS.items()
        }
        known = any(self.item.type in section for section in offered.values())
        return offered if known else offered | {"Other": {self.item.type: self.kind}}

    @property
    def shape(self) -> str:
        """Which parts of the form it gets."""
        if isinstance(self.item, Group):
            return "table" if is_table(self.item) and self.asked else self.item.type
        return "metadata" if self.item.type in METADATA else "unseen" if self.item.type in UNSEEN else "question"

    @cached_property
    def asked(self) -> Question | None:
        """The question itself, or a table's first row."""
        return self.item if isinstance(self.item, Question) else next(iter(choosers(self.item)), None)

    @property
    def required(self) -> bool | None:
        """None where an expression decides."""
        return yes_or_no(self.asked.required) if self.asked else False

    @property
    def look(self) -> tuple[str, str, bool] | None:
        """The one appearance that has a tick box: its word, its label and whether it is set."""
        one_page = ("field-list", "Show its questions on one page") if self.shape in ("group", "repeat") else None
        found = one_page or _LOOKS.get(self.item.type.removesuffix("_from_file"))
        return (*found, found[0] in self.item.appearance.split()) if found else None

    @property
    def other_looks(self) -> str:
        return " ".join(word for word in self.item.appearance.split() if not self.look or word != self.look[0])

    @cached_property
    def choices(self) -> list[Choice] | None:
        name = list_of(self.item)
        return self.subjects.questionnaire.choice_lists.get(name, []) if name else None

    @property
    def choice_rows(self) -> list[Row] | None:
        if self.choices is None or len(self.choices) > MOST_ROWS:
            return None
        column = self.cascade[0] if self.cascade else ""
        return [
            Row(
                self.own(each.label),
                each.name,
                each.name,
                mark_of(each),
                each.extra.get(column, ""),
                self._files_of(each),
            )
            for each in self.choices
        ] or [Row(), Row()]

    @property
    def statement_rows(self) -> list[Row]:
        return [Row(self.own(row.label), self.settled(row.name), row.name) for row in choosers(self.item)]

    @property
    def shared_with(self) -> int:
        return len(users_of(self.subjects.questionnaire, list_of(self.item))) - len(choosers(self.item))

    @property
    def scales(self) -> dict[str, str]:
        return {name: label for name, (label, _) in SCALES.items()}

    @property
    def other_lists(self) -> dict[str, str]:
        return {
            name: shortened(", ".join(self.subjects.say(choice.label) or choice.name for choice in choices[:6]), 60)
            for name, choices in self.subjects.questionnaire.choice_lists.items()
            if choices and name != (self.asked and self.asked.choices)
        }

    @property
    def columns(self) -> list[str] | None:
        """Of the file that its choices come from. None for other types."""
        if not (self.asked and self.asked.type in FROM_FILE):
            return None
        table = self.subjects.questionnaire.lookups.get(self.asked.choices)
        return table.columns if table else []

    @property
    def files(self) -> list[str]:
        return sorted(self.subjects.questionnaire.lookups)

    @property
    def column_menus(self) -> list[tuple[str, str, str]]:
        """For choices from a file: each menu's field, its label and the column chosen."""
        if not (self.asked and self.columns):
            return []
        chosen = {"value": "name", "label": "label"} | self.asked.parameters
        menus = [
            ("parameter-value", "Codes from", chosen["value"]),
            ("parameter-label", "Wording from", chosen["label"]),
        ]
        return [*menus, ("parent-column", "Earlier answer in", self.cascade[0])] if self.cascade else menus

    @property
    def shuffled(self) -> bool:
        return self.asked is not None and self.asked.parameters.get("randomize", "").lower() == "true"

    @cached_property
    def earlier(self) -> dict[str, str]:
        return self.subjects.before(self.item)

    @property
    def parents(self) -> dict[str, str]:
        """The questions that its choices can cascade from."""
        questions = self.subjects.questions
        return {name: label for name, label in self.earlier.items() if questions[name].type.startswith("select_one")}

    @cached_property
    def cascade(self) -> tuple[str, str] | None:
        found = cascade_of(self.item) if isinstance(self.item, Question) else None
        return found if found and found[1] in self.parents else None

    @property
    def parent_choices(self) -> dict[str, str]:
        return self.subjects.choices(self.subjects.questions[self.cascade[1]]) if self.cascade else {}

    @cached_property
    def rule(self) -> tuple[list[RuleRow], Join] | None:
        return self.subjects.rows(self.item)

    def new_condition(self, question: str) -> RuleRow:
        """Of the nearest earlier question, unless another is named."""
        name = question if question in self.earlier else next(reversed(self.earlier), "")
        return self.subjects.row(Condition(name, next(iter(self.subjects.row(Condition(name, "=")).tests))))

    @property
    def rule_in_words(self) -> str:
        return self.subjects.in_words(self.item.relevant)

    @property
    def measure(self) -> Measure | None:
        return MEASURES.get(self.item.type)

    @property
    def limits(self) -> Limits | None:
        return Limits.of(self.item, self.subjects.questionnaire) if isinstance(self.item, Question) else None

    @property
    def typed_codes(self) -> dict[str, str]:
        codes = self.asked.missing if self.asked else {}
        return {mark: " ".join(code for code in codes if codes[code] == mark) for mark in MEANINGS}

    @property
    def following(self) -> dict[str, str]:
        """The later items of its own group, by key: those that it can be grouped with."""
        questionnaire = self.subjects.questionnaire
        levels = [questionnaire.items, *(each.items for each in walk(questionnaire.items) if isinstance(each, Group))]
        level = next([id(each) for each in items] for items in levels if any(each is self.item for each in items))
        later = set(level[level.index(id(self.item)) + 1 :][:50])
        return {
            key: f"{self.subjects.number(each)} {shortened(self.subjects.say(each.label), 50) or each.name}"
            for key, each in keyed(questionnaire).items()
            if id(each) in later
        }


def mark_of(choice: Choice) -> str:
    return choice.missing or ("exclusive" if choice.exclusive else "")
