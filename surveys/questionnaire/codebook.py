"""A survey's variables, with what all its published versions say of each."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from samplestats import InputError
from samplestats.core.parameters import suggest
from surveys.questionnaire.models import Choice, Kind, Question, Survey
from surveys.questionnaire.recoding import codes_now, labels_of, moved_codes
from surveys.questionnaire.translations import Published, published, translations_of

_NUMBER = re.compile(r"-?\d{1,15}(\.\d+)?")


@dataclass
class Entry:
    """One variable, in the words of the latest version that asks it."""

    variable_id: int
    name: str
    kind: Kind
    label: str
    choices: dict[str, Choice] = field(default_factory=dict)
    """Of all versions, by their codes as text."""
    missing_codes: set[str] = field(default_factory=set)
    marked: dict[int, list[str]] = field(default_factory=dict)
    """The codes that are no answer, by version id: a code may mean something else in another."""
    imported: bool = False
    recoded: dict[int, dict[str, str]] = field(default_factory=dict)
    """By version id: its codes that stand for a choice which has another code here, each with that code."""
    translated: dict[str, str] = field(default_factory=dict)
    """The choices' labels for a reader who asked for another language. Choices are still known by the default ones."""

    @property
    def title(self) -> str:
        return self.label or self.name

    @property
    def has_mean(self) -> bool:
        scale = [code for code, choice in self.choices.items() if "mark" not in choice]
        return self.kind == Kind.NUMBER or (
            self.kind == Kind.CHOICE and bool(scale) and all(map(_NUMBER.fullmatch, scale))
        )

    @property
    def is_bare_scale(self) -> bool:
        """Five or more numbers, most without wording, such as 0 to 10. A reader looks for its mean first."""
        bare = sum(choice["label"] == code for code, choice in self.choices.items())
        return self.has_mean and len(self.choices) >= 5 and bare * 2 > len(self.choices)

    def is_worded(self, code: str) -> bool:
        """False for what may be one respondent's own words: text that a file or a sender gave in place of a choice."""
        return code in self.choices and (not self.imported or self.label_of(code) != code or code.isdecimal())

    def label_of(self, code: str) -> str:
        return self.translated.get(code) or (self.choices[code]["label"] if code in self.choices else code)

    @property
    def labels(self) -> dict[str, str]:
        """In the default language by code, without the codes that a recoded choice once had."""
        labels = {code: choice["label"] for code, choice in self.choices.items()}
        first = {label: code for code, label in reversed(labels.items())}
        return {code: label for label, code in first.items()} if self.recoded else labels

    def moved_since(self, labels: Mapping[str, str]) -> dict[str, str]:
        """For labels by code as they once were: the codes that are others here."""
        return codes_now(labels, self.labels)


@dataclass(frozen=True)
class Codebook:
    entries: list[Entry]
    """The latest version's first, in its order. Questions in repeats are left out."""
    versions: Published
    language: str = ""
    """The name of the one that it is worded in. Blank for each version's default."""

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.entries)

    def named(self, name: str) -> Entry | None:
        """By its name, or as a file's header spells that. Of two kinds under one name, the later."""
        exact = (entry for entry in self if entry.name == name)
        near = (entry for entry in self if entry.name.casefold() == question_name(name).casefold())
        return next(exact, None) or next(near, None)

    def find(self, name: str, parameter: str) -> Entry:
        """As `named`. `age#12` is the variable with id 12, for one whose name a later variable has taken."""
        numbered = (entry for entry in self if name == f"{entry.name}#{entry.variable_id}")
        if entry := next(numbered, None) or self.named(name):
            return entry
        hint = suggest(name, [entry.name for entry in self]) if self.entries else "It has no questions yet."
        raise InputError(parameter, f'names "{name[:80]}", which is not a question of this survey. {hint}')

    @cached_property
    def references(self) -> dict[int, str]:
        """What `find` takes for each variable, by its id."""
        latest = {entry.name: entry for entry in reversed(self.entries)}
        return {e.variable_id: e.name if latest[e.name] is e else f"{e.name}#{e.variable_id}" for e in self}


def question_name(header: str) -> str:
    """A column's header as a name that a questionnaire can use."""
    name = re.sub(r"[^\w.-]+", "_", header).strip("_")[:200]
    return name if name[:1].isalpha() else f"_{name}"


def codebook_of(survey: Survey, *, asked_in: int | None = None, language: str = "") -> Codebook:
    """Shared between requests, so do not change it. The version `asked_in` has the first say on wording and codes."""
    versions = published(survey)
    return _merged(versions, asked_in, language and translations_of(versions).find(language))


@lru_cache(maxsize=64)
def _merged(versions: Published, asked_in: int | None, language: str) -> Codebook:
    questions = Question.objects.filter(version__in=[pk for pk, _ in versions], repeat="")
    imported = set(questions.exclude(version__batch=None).values_list("variable", flat=True))
    asked: dict[int, list[Question]] = {}
    for question in questions.select_related("variable").order_by("-version__number", "position"):
        asked.setdefault(question.variable_id, []).append(question)
    entries = [_entry(each, asked_in, imported=pk in imported) for pk, each in asked.items()]
    for entry in entries if language else ():
        worded = _entry(translations_of(versions).translated(asked[entry.variable_id], language), asked_in)
        entry.label, entry.translated = worded.label, {code: worded.label_of(code) for code in worded.choices}
    return Codebook(entries, versions, language)


def _entry(latest_first: list[Question], asked_in: int | None, *, imported: bool = False) -> Entry:
    latest, questions = latest_first[0], sorted(latest_first, key=lambda each: each.version_id != asked_in)
    label = questions[0].label or latest.label
    entry = Entry(latest.variable_id, latest.name, Kind(latest.variable.kind), label, imported=imported)
    for question in questions:
        entry.missing_codes.update(question.missing_codes)
        for choice in question.choices:
            entry.choices.setdefault(str(choice["code"]), choice)
            if "mark" in choice:
                entry.marked.setdefault(question.version_id, []).append(str(choice["code"]))
    for choice in latest.choices:
        # A file without labels takes those that a later one brought.
        if entry.label_of(code := str(choice["code"])) == code and "n" in entry.choices[code]:
            entry.choices[code] = choice
    entry.recoded = dict(moved_codes((each.version_id, labels_of(each)) for each in questions))
    return entry
