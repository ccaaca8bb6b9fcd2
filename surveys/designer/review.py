"""What is wrong with a draft, and what could be better, question by question."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from django.core.cache import cache

from surveys import logic
from surveys.designer.editing.bench import users_of
from surveys.logic.advice import advise
from surveys.logic.form.nodes import SELECTS
from surveys.logic.translations import Outdated, outdated_since
from surveys.questionnaire.drafts import Work, latest_published
from surveys.questionnaire.engine import faults_of, form_of

_COLUMNS = {
    "relevant": "Skip rule", "constraint": "Check", "calculation": "Calculation", "choice_filter": "Choice filter",
    "repeat_count": "Number of rounds", "default": "Starting value", "required": "Required", "hint": "Hint",
}  # fmt: skip


@dataclass(frozen=True)
class Remark:
    level: Literal["fault", "warning", "advice"]
    """Only a fault stops publishing."""
    item: str
    """The question or group, or "" for the whole questionnaire."""
    message: str
    column: str = ""
    reason: str = ""
    key: str = ""
    """What dismisses it."""
    dismissed: bool = False

    @property
    def about(self) -> str:
        return _COLUMNS.get(self.column, "")


def review(work: Work, *, thorough: bool = False) -> list[Remark]:
    """Faults come first. `thorough` adds the slow checks that publishing makes."""
    if not work.version:
        return _remarks(work, thorough)
    key = f"review:{work.version.pk}:{work.version.changed_at.isoformat()}:{thorough}"
    return cache.get_or_set(key, lambda: _remarks(work, thorough)) or []


def _remarks(work: Work, thorough: bool) -> list[Remark]:
    questionnaire, dismissed = work.draft.questionnaire, set(work.draft.dismissed)
    try:
        form = logic.Form(questionnaire)
    except logic.FormError as error:
        found = list(_placed("fault", error.faults, questionnaire))
    else:
        faults = faults_of(work.version.pk) if thorough and work.version else []
        found = [*_placed("fault", faults, questionnaire), *_placed("warning", form.warnings, questionnaire)]
        for name in form.missing_lookups:
            message = f"The file {name} is not attached. Until it is, choices from it are typed as text."
            found.append(Remark("warning", next((each.name for each in users_of(questionnaire, name)), ""), message))
    for each in advise(questionnaire):
        found.append(Remark("advice", each.name, each.message, "", each.reason, each.key, each.key in dismissed))
    return [*found, *_left_behind(work)]


def outdated_translations(work: Work) -> tuple[int, list[Outdated]]:
    """The number of the latest published version, and what the draft has reworded since in one language only."""
    questionnaire = work.draft.questionnaire
    published = latest_published(work.survey) if work.is_draft and len(questionnaire.languages) > 1 else None
    if not (published and published.number) or published.batch_id:
        return 0, []
    earlier = form_of(published.pk).questionnaire
    return published.number, list(outdated_since(earlier, questionnaire, work.draft.renamed))


def _left_behind(work: Work) -> Iterator[Remark]:
    number, outdated = outdated_translations(work)
    languages: dict[str, dict[str, None]] = defaultdict(dict)
    for each in outdated:
        languages[each.phrase.owner][each.language.label] = None
    for name, labels in languages.items():
        # The key names the version, so that dismissing this says nothing of the next rewording.
        key = f"outdated_{number}:{name}"
        message = f"It was reworded since version {number}, but not in {' or '.join(labels)}."
        reason = "People would answer different questions, depending on their language."
        yield Remark("advice", name, message, "", reason, key, key in work.draft.dismissed)


def _placed(
    level: Literal["fault", "warning"], faults: Iterable[logic.Fault], questionnaire: logic.Questionnaire
) -> Iterator[Remark]:
    """In the designer's terms: a list's fault lies with its first question, and there are no sheets."""
    items = {item.name: item for item in logic.walk(questionnaire.items)}
    for fault in faults:
        name, message, item = fault.name, fault.message, items.get(fault.name)
        if fault.sheet == "choices":
            name = next((each.name for each in users_of(questionnaire, name)), "")
        elif isinstance(item, logic.Question) and fault.column == "type":
            if item.type.endswith("_from_file") and not item.choices:
                message = "It has no file yet. Attach the one that holds its choices."
            elif item.type in SELECTS and questionnaire.choice_lists.get(item.choices) == []:
                message = "It has no choices yet. Add them, or pick a ready-made scale."
        elif fault.column == "label" and message.startswith("It has no label"):
            message = "It has no wording yet."
        yield Remark(level, name if name in items else "", message, fault.column)
