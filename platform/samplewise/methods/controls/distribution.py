"""A distribution: its family, a field for each of that family's parameters, and a picture."""

from collections.abc import Collection
from functools import cache
from typing import Any

from django.template.loader import render_to_string

from samplestats import InputError
from samplestats.core import kinds
from samplestats.distributions import notation
from samplestats.distributions.catalog import FAMILIES, NOTATIONS
from samplewise.methods.controls.base import Attributes, Control, Typed
from samplewise.methods.controls.nested import Grid, Group, Record
from samplewise.methods.controls.single import Number, Select, Text


@cache
def parameters_of(family: str) -> Control:
    if declared := NOTATIONS[family].parameters():
        return Record("Parameters", {name: Number(kind) for name, kind in declared.items()})
    # A family that declares no parameters has a weight for each of the user's labels.
    return Grid("Weights", Text("Label"), Number(kinds.Number("Weight", above=0)))


class Distribution(Group):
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
            "parameters": parameters_of(chosen).render(f"{name}.with", typed["with"], {})
            if chosen in NOTATIONS
            else "",
        }
        return render_to_string("methods/controls/distribution.html", context)
