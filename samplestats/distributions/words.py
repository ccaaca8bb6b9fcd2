"""What readers call parameters, and the labels that put words in place of codes."""

from collections.abc import Mapping

from samplestats.core.display import figure
from samplestats.distributions.catalog import NOTATIONS

PARAMETER_WORDS = {name: kind.label for family in NOTATIONS.values() for name, kind in family.parameters().items()} | {
    "slope": "Slope"
}


def coded(column: str, words: Mapping[str, str]) -> dict[str, str]:
    """The labels that give a result's column, or value, these words in place of its codes."""
    return {f"{column}={code}": word for code, word in words.items()}


def quantile_name(level: float) -> str:
    return "median" if level == 0.5 else f"{figure(level * 100, 8)}% quantile"


def in_prose(name: str, words: Mapping[str, str]) -> str:
    """A parameter within a sentence. One that has no words was named by the user, and stays as it is."""
    return f"the {words[name].lower()}" if name in words else name


PARAMETER_CELLS = coded("parameter", PARAMETER_WORDS)
