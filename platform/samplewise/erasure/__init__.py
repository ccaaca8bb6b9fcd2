"""Erasing a person from every table and stored file, and listing what may be about them and is left."""

from samplewise.erasure.left import Left
from samplewise.erasure.mentions import Mentions
from samplewise.erasure.people import Person, Record, Rows, equal_cells
from samplewise.erasure.places import Place, add_places
from samplewise.erasure.purges import Finding, Step, add_purge, steps_to_erase
from samplewise.erasure.search import Search
from samplewise.erasure.uploads import emptied, mentions_in, searched, without_rows

__all__ = [
    "Finding",
    "Left",
    "Mentions",
    "Person",
    "Place",
    "Record",
    "Rows",
    "Search",
    "Step",
    "add_places",
    "add_purge",
    "emptied",
    "equal_cells",
    "mentions_in",
    "searched",
    "steps_to_erase",
    "without_rows",
]
