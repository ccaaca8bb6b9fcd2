"""How each version asks a variable, in all its languages."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

from surveys.logic.form.texts import OUTPUT
from surveys.questionnaire.codebook import Codebook
from surveys.questionnaire.models import Choice, Question, Version
from surveys.waves.items import items_of


@dataclass(frozen=True)
class Asked:
    label: str
    """In the default language."""
    choices: list[Choice]
    wordings: dict[str, str]
    """By language, where the questionnaire names its languages."""


def as_asked(codebook: Codebook, variables: Collection[int]) -> dict[int, dict[int, Asked]]:
    """By variable id and version id."""
    found: dict[int, dict[int, Asked]] = defaultdict(dict)
    questions = Question.objects.filter(variable__in=variables).order_by("version")
    wordings = _wordings(tuple(codebook.versions))
    for each in questions:
        said = wordings.get((each.version_id, each.name), {})
        found[each.variable_id][each.version_id] = Asked(each.label, each.choices, said)
    return found


@lru_cache(maxsize=64)
def _wordings(versions: tuple[tuple[int, object], ...]) -> dict[tuple[int, str], dict[str, str]]:
    """`versions` are a codebook's: each id with the time of its last change."""
    items = items_of(Version.objects.filter(pk__in=[pk for pk, _ in versions], batch=None))
    return {
        (pk, name): {
            language: OUTPUT.sub("…", text) for language, text in item.get("label", {}).items() if language and text
        }
        for pk, named in items.items()
        for name, item in named.items()
    }
