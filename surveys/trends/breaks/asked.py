"""How each version asks a variable, in all its languages."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from surveys.questionnaire.codebook import Codebook
from surveys.questionnaire.models import Choice, Question
from surveys.questionnaire.translations import Wording, translations_of


@dataclass(frozen=True)
class Asked:
    label: str
    """In the default language."""
    choices: list[Choice]
    wordings: Mapping[str, Wording] = field(default_factory=dict)
    """By language, the default first, where the questionnaire names its languages."""

    def in_language(self, name: str) -> "Asked":
        said = self.wordings[name]
        return Asked(said.label, [each | {"label": said.choices.get(str(each["code"]), "")} for each in self.choices])


Side = Sequence[Asked]
"""A variable in each version that one wave's responses used."""


def as_asked(codebook: Codebook, variables: Collection[int]) -> dict[int, dict[int, Asked]]:
    """By variable id and version id."""
    found: dict[int, dict[int, Asked]] = defaultdict(dict)
    wordings = translations_of(codebook.versions).wordings
    for each in Question.objects.filter(variable__in=variables).order_by("version"):
        said = wordings.get((each.version_id, each.name), {})
        found[each.variable_id][each.version_id] = Asked(each.label, each.choices, said)
    return found


def language_by_language(old: Side, new: Side, first: str = "") -> Iterator[tuple[Side, Side]]:
    """The two in their default language, and in each that both have. The language `first` comes before those."""
    shared = {name for each in old for name in each.wordings} & {name for each in new for name in each.wordings}
    defaults = {name for each in (*old, *new) for name in list(each.wordings)[:1]}

    def both(name: str) -> tuple[Side, Side]:
        before, after = ([each.in_language(name) for each in side if name in each.wordings] for side in (old, new))
        return before, after

    if first and first in shared:
        yield both(first)
    # Making another language the default rewords nothing.
    if len(defaults) < 2 or not defaults & shared:
        yield old, new
    yield from map(both, sorted(shared))
