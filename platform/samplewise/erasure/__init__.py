"""Erasing a person from every table and stored file."""

from samplewise.erasure.mentions import Mentions
from samplewise.erasure.people import Person, Record, Rows, equal_cells
from samplewise.erasure.purges import Step, add_purge, steps_to_erase
from samplewise.erasure.uploads import emptied, searched, without_found, without_rows

__all__ = [
    "Mentions",
    "Person",
    "Record",
    "Rows",
    "Step",
    "add_purge",
    "emptied",
    "equal_cells",
    "searched",
    "steps_to_erase",
    "without_found",
    "without_rows",
]
