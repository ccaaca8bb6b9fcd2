"""What readers call the families and their parameters."""

from collections.abc import Mapping

from samplestats.distributions.catalog import DRAWABLE, NOTATIONS

FAMILY_WORDS = {name: family.label for name, family in DRAWABLE.items()}
PARAMETER_WORDS = {name: kind.label for family in NOTATIONS.values() for name, kind in family.parameters().items()}


def coded(column: str, words: Mapping[str, str]) -> dict[str, str]:
    """The labels that give a result's column, or value, these words in place of its codes."""
    return {f"{column}={code}": word for code, word in words.items()}


PARAMETER_CELLS = coded("parameter", PARAMETER_WORDS)
