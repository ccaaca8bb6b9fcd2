"""What differs between two versions of a questionnaire."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from surveys.designer.editing.bench import writing_language
from surveys.designer.editing.palette import kind_of
from surveys.designer.rules import Subjects
from surveys.logic import Choice, Group, Question, Questionnaire, walk, wording
from surveys.logic.conditions import tree_of
from surveys.logic.document import MEANINGS, Text
from surveys.logic.form.texts import OUTPUT, languages_of, texts_of
from surveys.logic.renaming import rename_everywhere
from surveys.logic.translations import keyed, title_in
from surveys.questionnaire.drafts import Work
from surveys.waves.spelling import plain_text

Sort = Literal["added", "removed", "renamed", "moved", "type", "wording", "choices", "logic", "settings"]
_TEXTS = {
    "label": "Wording", "hint": "Hint", "guidance_hint": "Interviewer's note",
    "required_message": "Message if blank", "constraint_message": "Message if the check fails",
}  # fmt: skip
_RULES = {
    "relevant": "Skip rule", "constraint": "Check", "required": "Required", "calculation": "Calculation",
    "choice_filter": "Choice filter", "repeat_count": "Number of rounds", "default": "Starting value",
    "read_only": "Read-only", "trigger": "Trigger",
}  # fmt: skip
_SETTINGS = {"appearance": "Appearance", "parameters": "Options", "missing": "Missing codes", "extra": "Other columns"}


@dataclass(frozen=True)
class Detail:
    sort: Sort
    what: str
    before: str = ""
    after: str = ""


@dataclass(frozen=True)
class Difference:
    name: str
    """Empty for the questionnaire as a whole."""
    title: str
    details: list[Detail]
    breaks_trend: bool = False
    """Its wording or choices differ in the default language, which is what a trend compares."""


def compare(old: Work, new: Work) -> list[Difference]:
    """A renamed question is the same question, and the rules that only followed its name have not changed."""
    earlier, later = old.draft.questionnaire.model_copy(deep=True), new.draft.questionnaire
    names, was = _new_names(old, new), keyed(earlier)
    rename_everywhere(earlier, names)
    gone = {f"{key}~" if key in names.values() and key not in names else names.get(key, key): was[key] for key in was}
    old_names = {id(item): item.name for item in was.values()}
    for key, item in was.items():
        item.name = names.get(key, item.name)
    then, now = (Subjects(each, writing_language(each)) for each in (earlier, later))
    items, found = keyed(later), [Difference("", "The whole questionnaire", list(_overall(earlier, later)))]
    moved = _moved([key for key in gone if key in items], [key for key in items if key in gone])
    places = _places(earlier), _places(later)
    for key, item in items.items():
        if (before := gone.pop(key, None)) is None:
            details = [Detail("added", "Added", after=kind_of(item).label)]
        else:
            details = [
                *_changed("renamed", "Name", old_names[id(before)], item.name),
                *_details(before, item, then, now),
            ]
            if key in moved:
                details.append(Detail("moved", "Moved", then.number(before), now.number(item)))
            else:
                details += _changed("moved", "Group", places[0].get(id(before), ""), places[1].get(id(item), ""))
        broken = before is not None and _as_trends_read(before, then) != _as_trends_read(item, now)
        found.append(Difference(item.name, now.say(item.label), details, broken))
    for item in gone.values():
        found.append(Difference(item.name, then.say(item.label), [Detail("removed", "Removed", kind_of(item).label)]))
    return [difference for difference in found if difference.details]


def _as_trends_read(item: Question | Group, subjects: Subjects) -> list[object]:
    def plain(text: Text) -> str:
        return plain_text(OUTPUT.sub("…", wording(text, subjects.language)))

    if isinstance(item, Group) or item.type == "note":
        return []
    choices = subjects.questionnaire.choice_lists.get(item.choices, [])
    return [plain(item.label), {choice.name: plain(choice.label) for choice in choices}]


def _new_names(old: Work, new: Work) -> dict[str, str]:
    later = {variable: name for name, variable in _variables(new)}
    return {name: later[variable] for name, variable in _variables(old) if later.get(variable, name) != name}


def _variables(work: Work) -> list[tuple[str, int]]:
    """Names with the ids of their variables."""
    if work.version and work.version.number:
        return list(work.version.questions.values_list("name", "variable"))
    origins, stored = work.draft.renamed, work.survey.variables.values_list("name", "pk")
    now = {old: new for new, old in origins.items()}
    asked = keyed(work.draft.questionnaire)
    return [
        (now.get(name, name), pk)
        for name, pk in stored
        if now.get(name, name) in asked and (name in now or name not in origins)
    ]


def _places(questionnaire: Questionnaire) -> dict[int, str]:
    groups = (each for each in walk(questionnaire.items) if isinstance(each, Group))
    return {id(item): group.name for group in groups for item in group.items}


def _moved(before: list[str], after: list[str]) -> set[str]:
    blocks = SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
    return set(after) - {key for block in blocks for key in after[block.b : block.b + block.size]}


def _changed(sort: Sort, what: str, before: object, after: object) -> Iterator[Detail]:
    def shown(value: object) -> str:
        return ", ".join(f"{key} = {each}" for key, each in value.items()) if isinstance(value, Mapping) else str(value)

    if before != after:
        yield Detail(sort, what, shown(before), shown(after))


def _overall(old: Questionnaire, new: Questionnaire) -> Iterator[Detail]:
    yield from _changed("settings", "Title", old.settings.title, new.settings.title)
    for language in languages_of(new)[1:]:
        yield from _changed("settings", f"Title in {language.label}", title_in(old, language), title_in(new, language))
    yield from _changed("settings", "Languages", ", ".join(old.languages), ", ".join(new.languages))
    yield from _changed("settings", "Default language", old.settings.default_language, new.settings.default_language)
    for name in sorted(old.lookups.keys() | new.lookups.keys()):
        if (tables := [each.lookups.get(name) for each in (old, new)])[0] != tables[1]:
            yield Detail("choices", f"File {name}", *(f"{len(table.rows):,} rows" if table else "" for table in tables))


def _reworded(sort: Sort, what: str, old: Text, new: Text, then: Subjects, now: Subjects) -> Iterator[Detail]:
    """A language that only one version has is reported once, for the whole questionnaire."""

    def named(text: Text, default: str) -> Text:
        return {language or default: words for language, words in text.items()}

    before, after = named(old, then.language or now.language), named(new, now.language or then.language)
    shared = [each for each in now.questionnaire.languages if each in then.questionnaire.languages]
    for language in dict.fromkeys([now.language or then.language, *shared]):
        where = f"{what} in {language}" if len(shared) > 1 else what
        yield from _changed(sort, where, before.get(language, ""), after.get(language, ""))


def _details(old: Question | Group, new: Question | Group, then: Subjects, now: Subjects) -> Iterator[Detail]:
    yield from _changed("type", "Type", kind_of(old).label, kind_of(new).label)
    before, after = texts_of(old), texts_of(new)
    for column in before | after:
        what = _TEXTS.get(column, column.capitalize())
        yield from _reworded("wording", what, before.get(column, {}), after.get(column, {}), then, now)
    if isinstance(old, Question) and isinstance(new, Question):
        yield from _choices(old, new, then, now)
    for column, what in _RULES.items():
        was, rule = getattr(old, column, ""), getattr(new, column, "")
        if (tree_of(was) or was) != (tree_of(rule) or rule):
            worded = then.in_words(was), now.in_words(rule)
            yield Detail("logic", what, *(worded if worded[0] != worded[1] else (was, rule)))
    for column, what in _SETTINGS.items():
        yield from _changed("settings", what, getattr(old, column, "") or "", getattr(new, column, "") or "")


def _choices(old: Question, new: Question, then: Subjects, now: Subjects) -> Iterator[Detail]:
    def listed(question: Question, subjects: Subjects) -> dict[str, Choice]:
        lists = subjects.questionnaire.external_choice_lists | subjects.questionnaire.choice_lists
        return {choice.name: choice for choice in lists.get(question.choices, [])}

    def marks(choice: Choice) -> str:
        extra = (f"{column} = {cell}" for column, cell in sorted(choice.extra.items()))
        return ", ".join(
            filter(None, [MEANINGS.get(choice.missing or "", "").lower(), "exclusive" * choice.exclusive, *extra])
        )

    before, after = listed(old, then), listed(new, now)
    if not (before or after):
        yield from _changed("choices", "Choices from", old.choices, new.choices)
    yield from _changed("choices", "Other, specify", "yes" * old.or_other, "yes" * new.or_other)
    for code in before | after:
        if code not in after:
            yield Detail("choices", f"Choice {code} removed", before=then.say(before[code].label))
        elif code not in before:
            yield Detail("choices", f"Choice {code} added", after=now.say(after[code].label))
        else:
            yield from _reworded("choices", f"Choice {code}", before[code].label, after[code].label, then, now)
            yield from _changed("choices", f"Marks of choice {code}", marks(before[code]), marks(after[code]))
    orders = (", ".join(code for code in each if code in before and code in after) for each in (before, after))
    yield from _changed("choices", "Order of choices", *orders)
