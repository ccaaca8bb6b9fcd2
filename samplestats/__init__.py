"""Statistics for people who decide from samples.

Every method is called as `samplestats.NAME(data=frame, ...)` and returns a `Result`.
`samplestats.all_methods()` lists them. A method's module loads on first use.
"""

from collections.abc import Callable

from samplestats.core.errors import InputError
from samplestats.core.progress import reporting_to
from samplestats.core.registry import all_methods, find_method
from samplestats.core.result import Result

__all__ = ["InputError", "Result", "all_methods", "find_method", "reporting_to"]


def __getattr__(name: str) -> Callable[..., Result]:
    if method := find_method(name):
        return method.function
    raise AttributeError(f"samplestats has no method {name!r}")


def __dir__() -> list[str]:
    return [*__all__, *(method.name for method in all_methods())]
