"""The place of one value within a parameter, for the form and the command alike. It needs no Django."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin, get_type_hints

from typing_extensions import is_typeddict

from samplestats.core import kinds
from samplestats.core.parameters import Parameter

POINTS_FOR_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(\.\d{3})+")
"""Where a whole number is wanted, 10.000 is ten thousand, as much of the world writes it."""


@dataclass(frozen=True)
class Slot:
    kind: kinds.Kind
    annotation: Any

    @classmethod
    def of(cls, parameter: Parameter) -> "Slot":
        return cls(parameter.kind, parameter.annotation)

    @property
    def whole(self) -> bool:
        forms = set(_forms(self.annotation))
        return int in forms and float not in forms

    @property
    def item(self) -> "Slot | None":
        """One item, if it takes a list."""
        lists = self._arguments(list)
        return Slot(self.kind, lists[0]) if lists else None

    def value(self, kind: kinds.Mapping) -> "Slot":
        """What each of a mapping's names stands for."""
        return Slot(kind.value, (self._arguments(dict) or [Any])[-1])

    def cells(self, kind: kinds.Rows) -> dict[str, "Slot"]:
        """The parts of one row."""
        typed = next((get_type_hints(form) for form in _forms(self.annotation) if is_typeddict(form)), {})
        shared = (self._arguments(dict) or [Any])[-1]
        return {name: Slot(column, typed.get(name, shared)) for name, column in kind.columns.items()}

    def _arguments(self, container: type) -> tuple[Any, ...]:
        return next((get_args(form) for form in _forms(self.annotation) if get_origin(form) is container), ())


def kinds_within(kind: kinds.Kind) -> Iterator[kinds.Kind]:
    """The kind, and every kind that it is built from."""
    yield kind
    if isinstance(kind, kinds.Mapping):
        yield from kinds_within(kind.key)
        yield from kinds_within(kind.value)
    elif isinstance(kind, kinds.Rows):
        for column in kind.columns.values():
            yield from kinds_within(column)


def _forms(annotation: Any) -> Iterator[Any]:
    origin = get_origin(annotation)
    if origin in (Union, UnionType):
        for form in get_args(annotation):
            yield from _forms(form)
    elif origin is Annotated:
        yield from _forms(get_args(annotation)[0])
    elif annotation is not NoneType:
        yield annotation
