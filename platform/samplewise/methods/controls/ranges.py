"""A distribution stated as a range and how sure one is of it."""

from functools import cache

import samplestats
from samplestats import InputError
from samplestats.core import kinds
from samplestats.core.parameters import Parameter
from samplewise.methods.controls.base import Typed
from samplewise.methods.controls.nested import Record
from samplewise.methods.controls.single import Number
from samplewise.methods.wording import reworded

_ENDS = ("lower", "upper")


class Range(Record):
    """Reads as the notation of the family's member that has the range."""

    def __init__(self, family: str) -> None:
        asked = {name: _declared()[name].kind for name in (*_ENDS, "confidence")}
        super().__init__(
            "Range", {name: Number(kind) for name, kind in asked.items() if isinstance(kind, kinds.Number)}
        )
        self.family = family

    def is_given(self, typed: Typed) -> bool:
        return any(typed[end].text.strip() for end in _ENDS)

    def blank(self) -> Typed:
        return self.write({"confidence": _declared()["confidence"].default})

    def read(self, typed: Typed) -> str:
        values = super().read(typed)
        if missing := [cell.label for name, cell in self.cells.items() if name not in values]:
            raise InputError(None, f"Fill in {' and '.join(missing)}.")
        try:
            return str(samplestats.elicit_prior(distribution=self.family, **values).values["prior"])
        except InputError as error:
            labels = {name: cell.label for name, cell in self.cells.items()} | {"distribution": "This family"}
            raise InputError(None, reworded(error, labels)) from None


def range_of(family: str) -> Range | None:
    """The control, if the library can match this family to a range."""
    return Range(family) if family in _declared()["lower"].kind.when["distribution"] else None


@cache
def _declared() -> dict[str, Parameter]:
    method = samplestats.find_method(samplestats.elicit_prior.__name__)
    assert method
    return dict(method.parameters)
