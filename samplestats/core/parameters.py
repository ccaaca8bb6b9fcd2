"""A method's parameter, read from its signature, and the checks that follow from it."""

import inspect
from collections import abc
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import Any, get_args, get_origin

import pandas as pd
from pydantic import ConfigDict, TypeAdapter, ValidationError

from samplestats.core import kinds
from samplestats.core.errors import InputError

_SHAPES = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)


@dataclass(frozen=True)
class Parameter:
    name: str
    annotation: Any
    kind: kinds.Kind
    default: Any

    @property
    def required(self) -> bool:
        return self.default is inspect.Parameter.empty

    @property
    def many(self) -> bool:
        """Whether it takes a list. A lone value stands for a list of one."""
        return any(get_origin(form) is list for form in (self.annotation, *get_args(self.annotation)))

    @cached_property
    def _adapter(self) -> TypeAdapter[Any]:
        return TypeAdapter(self.annotation, config=_SHAPES)

    def schema(self) -> dict[str, Any]:
        """The parameter as JSON Schema."""
        schema = self._adapter.json_schema() | {"title": self.kind.label, "description": self.description()}
        if isinstance(self.kind, kinds.Choice) and not self.many:
            schema["enum"] = [*self.kind.options, *([None] if self.default is None else [])]
        return schema if self.required else schema | {"default": self.default}

    def description(self) -> str:
        """Its help, followed by the values that it takes."""
        match self.kind:
            case kinds.Number() if ends := self.kind.range_in_words():
                takes = f"{'A fraction' if self.kind.percent else 'A number'} {ends}."
            case kinds.Choice():
                takes = f"{'Any' if self.many else 'One'} of {', '.join(self.kind.options)}."
            case _:
                takes = ""
        return f"{self.kind.help} {takes}".strip()

    def check(self, value: Any, data: pd.DataFrame | None = None) -> Any:
        """The value in its declared type. Column names are looked up only when there is `data`."""
        if isinstance(value, pd.DataFrame):
            value = value.astype(object).where(value.notna(), None).to_dict("records")
        elif self.many and value is not None and (isinstance(value, str) or not isinstance(value, Iterable)):
            value = [value]
        try:
            value = self._adapter.validate_python(value)
        except ValidationError as error:
            fault = error.errors()[0]
            wanted = fault["msg"].replace("Input should be", "Give").partition(", unable")[0]
            raise InputError(self.name, f"cannot be {_shown(fault['input'])}. {wanted}.") from None
        if self.many and value == [] and self.required:
            raise InputError(self.name, "is empty. Give at least one.")
        for item in value if isinstance(value, list) else [value]:
            self._check_meaning(self.kind, item, data)
        return value

    def _check_meaning(self, kind: kinds.Kind, value: Any, data: pd.DataFrame | None) -> None:
        if value is None:
            return
        match kind:
            case kinds.Number() if not kind.allows(value):
                wanted = "a fraction" if kind.percent else "a number"
                raise InputError(self.name, f"is {value:.12g}. Give {wanted} {kind.range_in_words()}.")
            case kinds.Choice() if value not in kind.options:
                raise InputError(self.name, f"is {_shown(value)}. Choose from {', '.join(kind.options)}.")
            case kinds.Column() if data is not None and value not in data.columns:
                raise InputError(
                    self.name, f"names {_shown(value)}, which is not a column. {suggest(value, data.columns)}"
                )
            case kinds.Mapping():
                for key, item in value.items():
                    self._check_meaning(kind.key, key, data)
                    self._check_meaning(kind.value, item, data)
            case kinds.Rows():
                for column, item in value.items():
                    if column not in kind.columns:
                        raise InputError(self.name, f"has {_shown(column)}. {suggest(column, kind.columns)}")
                    self._check_meaning(kind.columns[column], item, data)


def suggest(name: str, known: abc.Iterable[object]) -> str:
    """A sentence that helps someone who asked for a name that does not exist."""
    names = {str(each).casefold(): str(each) for each in known}
    if close := get_close_matches(name.casefold(), names, n=1):
        return f'Did you mean "{names[close[0]]}"?'
    return f"There are: {', '.join(list(names.values())[:20])}{', …' if len(names) > 20 else '.'}"


def _shown(value: object) -> str:
    text = str(value)
    return f'"{text[:60]}…"' if len(text) > 60 else f'"{text}"'
