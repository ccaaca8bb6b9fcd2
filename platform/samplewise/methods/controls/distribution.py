"""A distribution: its family, a field for each of that family's parameters, and a picture."""

from collections.abc import Collection
from functools import cache
from typing import Any

from django.template.loader import render_to_string

from samplestats import InputError
from samplestats.core import kinds
from samplestats.distributions import notation
from samplestats.distributions.catalog import FAMILIES, NOTATIONS
from samplestats.distributions.preview import in_words
from samplewise.methods.controls.base import Attributes, Control, Typed
from samplewise.methods.controls.nested import Grid, Group, Record
from samplewise.methods.controls.ranges import range_of
from samplewise.methods.controls.single import Number, Select, Text


@cache
def parameters_of(family: str) -> Control:
    if declared := NOTATIONS[family].parameters():
        return Record("Parameters", {name: Number(kind) for name, kind in declared.items()})
    # A family that declares no parameters has a weight for each of the user's labels.
    return Grid("Weights", Text("Label"), Number(kinds.Number("Weight", above=0)))


def fields_of(family: str, name: str, typed: Typed) -> str:
    """The family's parameters, and the range that may stand in for them."""
    context: dict[str, Any] = {"parameters": parameters_of(family).render(f"{name}.with", typed["with"], {})}
    if stated := range_of(family):
        given = stated.is_given(typed["range"])
        context |= {
            "range": stated.render(f"{name}.range", typed["range"] if given else stated.blank(), {}),
            "open": given,
        }
    return render_to_string("methods/controls/family.html", context)


class Distribution(Group):
    """A range, if one is given, decides the parameters. The browser empties it when a parameter is typed."""

    one_phrase = True

    def __init__(self, label: str, families: Collection[str]) -> None:
        super().__init__(label)
        self.family = Select("Family", {name: NOTATIONS[name].label for name in families or FAMILIES})

    def write(self, value: Any) -> Typed:
        try:
            distribution = notation.parse(value, self.label)
        except InputError:
            return Typed()  # The API takes any text, and the failed run's form says what was wrong with it.
        numbers = {name: float(number) for name, number in distribution.values().items()}
        parts = {"family": Typed([distribution.name]), "with": parameters_of(distribution.name).write(numbers)}
        return Typed(parts=parts)

    def read(self, typed: Typed) -> Any:
        if not (name := self.family.read(typed["family"])):
            return None
        if (stated := range_of(name)) and stated.is_given(typed["range"]):
            return stated.read(typed["range"])
        values = parameters_of(name).read(typed["with"]) or {}
        if missing := [kind.label for each, kind in NOTATIONS[name].parameters().items() if each not in values]:
            raise InputError(None, f"Fill in {' and '.join(missing)}.")
        try:
            return notation.write(notation.build(NOTATIONS[name], values, self.label))
        except InputError as error:
            raise self.refusal(error.problem) from None

    def render(self, name: str, typed: Typed, attrs: Attributes) -> str:
        chosen = typed["family"].text
        context = {
            "name": name,
            "family": self.family.render(f"{name}.family", typed["family"], {"aria-label": f"{self.label}: family"}),
            "parameters": fields_of(chosen, name, typed) if chosen in NOTATIONS else "",
        }
        return render_to_string("methods/controls/distribution.html", context)

    def in_words(self, value: Any) -> str:
        try:
            return in_words(notation.parse(value, self.label), digits=10)
        except InputError:
            return str(value)
