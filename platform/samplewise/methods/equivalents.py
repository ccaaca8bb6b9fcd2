"""A call of a method, written as Python and as a command."""

import json
import shlex
from collections.abc import Iterator, Mapping
from typing import Any

from samplestats.core import kinds
from samplestats.core.registry import Method


def option_for(parameter: str) -> str:
    return f"--{parameter.replace('_', '-')}"


def python_call(method: Method, params: Mapping[str, Any], parquet_file: str | None) -> str:
    arguments = [f"data=pd.read_parquet({parquet_file!r})"] if parquet_file else []
    arguments += [f"{name}={value!r}" for name, value in _beyond_defaults(method, params).items()]
    imports = ["import pandas as pd"] if parquet_file else []
    call = [f"result = samplestats.{method.name}(", *(f"    {argument}," for argument in arguments), ")"]
    return "\n".join([*imports, "import samplestats", "", *call])


def command_line(method: Method, params: Mapping[str, Any], file: str | None) -> str:
    words = ["samplewise", "analyze", method.name, *([file] if file else [])]
    for name, value in _beyond_defaults(method, params).items():
        if isinstance(value, bool) and isinstance(method.parameters[name].kind, kinds.Flag):
            words.append(option_for(name if value else f"no_{name}"))
        elif _has_a_spelling(value):
            words += _spelled(option_for(name), value)
        else:
            words += [option_for(name), json.dumps(value, ensure_ascii=False)]
    return shlex.join(words)


def _beyond_defaults(method: Method, params: Mapping[str, Any]) -> dict[str, Any]:
    defaults = {name: parameter.default for name, parameter in method.parameters.items()}
    defaults = {name: list(default) if isinstance(default, tuple) else default for name, default in defaults.items()}
    return {name: value for name, value in params.items() if name in defaults and value not in (None, defaults[name])}


def _has_a_spelling(value: Any) -> bool:
    """Whether options can say it. They cannot say "nothing", and a dot or an equals sign would end a name."""
    if isinstance(value, dict):
        plain_names = all(key and not {".", "="} & set(key) for key in value)
        return bool(value) and plain_names and all(map(_has_a_spelling, value.values()))
    return bool(value) and all(map(_has_a_spelling, value)) if isinstance(value, list) else True


def _spelled(option: str, value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _spelled(f"{option}.{key}", item)
    elif isinstance(value, list):
        for at, item in enumerate(value, 1):
            yield from _spelled(f"{option}.{at}" if isinstance(item, dict) else option, item)
    elif value is not None:
        yield from (option, str(value))
