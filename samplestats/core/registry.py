"""Methods, each declared once by its signature and docstring.

The method `NAME` lives in `samplestats/AREA/NAME.py`, so that it can be found without importing the others.
"""

import inspect
import pkgutil
import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property, wraps
from importlib import import_module
from pathlib import Path
from typing import Any, ParamSpec, get_args, get_type_hints

import pandas as pd

from samplestats.core.errors import InputError
from samplestats.core.parameters import Parameter, suggest
from samplestats.core.progress import reporting_to
from samplestats.core.result import Result

P = ParamSpec("P")

AREAS = {
    "inference": "Fitting and inference",
    "models": "Comparisons and models",
    "surveys": "Surveys",
    "quality": "Quality",
}


@dataclass(frozen=True)
class Example:
    """Parameters that show the method at work, and simulated data to run them on."""

    params: Mapping[str, Any]
    data: Callable[[], pd.DataFrame] | None = None


@dataclass(frozen=True)
class Method:
    title: str
    question: str
    example: Example
    function: Callable[..., Result]

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def area(self) -> str:
        return self.function.__module__.split(".")[1]

    @property
    def doc(self) -> str:
        return inspect.getdoc(self.function) or ""

    @cached_property
    def _signature(self) -> Mapping[str, inspect.Parameter]:
        return inspect.signature(self.function).parameters

    @property
    def takes_data(self) -> bool:
        return "data" in self._signature

    @property
    def needs_data(self) -> bool:
        return self.takes_data and self._signature["data"].default is inspect.Parameter.empty

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        """Everything but `data`, in the order declared."""
        hints = get_type_hints(self.function, include_extras=True)
        return {
            name: Parameter(name, get_args(hints[name])[0], get_args(hints[name])[-1], declared.default)
            for name, declared in self._signature.items()
            if name != "data"
        }

    def schema(self) -> dict[str, Any]:
        """The parameters as JSON Schema."""
        return {
            "type": "object",
            "title": self.title,
            "description": self.doc,
            "properties": {name: parameter.schema() for name, parameter in self.parameters.items()},
            "required": [name for name, parameter in self.parameters.items() if parameter.required],
            "additionalProperties": False,
        }

    def check(self, params: Mapping[str, Any], data: pd.DataFrame | None = None) -> dict[str, Any]:
        """The parameters in their declared types, with a seed drawn if one is due. `None` means left out.

        `data` may be a frame with the columns and no rows.
        """
        given = {name: value for name, value in params.items() if value is not None}
        for name in given.keys() - self.parameters.keys():
            if name == "weights":
                raise InputError(name, f"cannot be honoured by {self.name}. Use survey_estimate instead.")
            raise InputError(name, f"is not a parameter of {self.name}. {suggest(name, self.parameters)}")
        checked = {}
        for name, parameter in self.parameters.items():
            if name in given:
                checked[name] = parameter.check(given[name], data)
            elif parameter.required:
                raise InputError(name, f"is missing. {parameter.description()}".strip())
            elif name == "seed":
                checked[name] = secrets.randbelow(10**9)
        return checked

    def check_data(self, data: object) -> None:
        if data is None:
            if self.needs_data:
                raise InputError("data", f"is missing. Give {self.name} a table to work on.")
        elif not self.takes_data:
            raise InputError("data", f"is not used by {self.name}. Leave it out.")
        elif not isinstance(data, pd.DataFrame):
            raise InputError("data", f"is a {type(data).__name__}. Give a pandas DataFrame.")
        elif not data.columns.is_unique:
            raise InputError("data", f'has two columns named "{data.columns[data.columns.duplicated()][0]}".')


_declared: dict[str, Method] = {}


def method(*, title: str, question: str, example: Example) -> Callable[[Callable[P, Result]], Callable[P, Result]]:
    """Declare a method. Its callers get their input checked, and may also pass a `progress` callback."""

    def declare(function: Callable[P, Result]) -> Callable[P, Result]:
        compute: Callable[..., Result] = function

        @wraps(function)
        def call(*args: P.args, **kwargs: P.kwargs) -> Result:
            if args:
                raise TypeError(f"{function.__name__} takes named parameters only, such as data=frame")
            given: dict[str, Any] = dict(kwargs)
            if progress := given.pop("progress", None):
                with reporting_to(progress):
                    return declared.function(**given)
            data = given.pop("data", None)
            declared.check_data(data)
            params = declared.check(given, data)
            result = compute(**params) if data is None else compute(data=data, **params)
            if "seed" in params:
                return replace(result, values={**result.values, "seed": params["seed"]})
            return result

        declared = _declared[function.__name__] = Method(title, question, example, call)
        return call

    return declare


@cache
def _modules() -> list[tuple[str, str]]:
    root = Path(__file__).parents[1]
    return [(area, module.name) for area in AREAS for module in pkgutil.iter_modules([str(root / area)])]


def find_method(name: str) -> Method | None:
    for area, module in _modules():
        if module == name:
            import_module(f"samplestats.{area}.{module}")
    return _declared.get(name)


def all_methods() -> list[Method]:
    """Every method, area by area."""
    found = {name: find_method(name) for _, name in _modules()}
    return [method for method in found.values() if method]
