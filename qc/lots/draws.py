"""Which item to take from the lot next."""

import random
from collections.abc import Iterator
from itertools import islice

from qc.lots.models import Lot


def next_units(lot: Lot, inspector_id: int, count: int) -> list[int]:
    """Places in the lot, from 1, that nobody has logged yet.

    Each inspector follows a random order of their own, so a colleague's items do not change the one in their hand.
    """
    taken = set(lot.items.exclude(number=None).values_list("unit", flat=True))
    order = _shuffled(lot.size, random.Random(f"{lot.seed} {inspector_id}"))
    return list(islice((unit for unit in order if unit not in taken), count))


def _shuffled(size: int, rng: random.Random) -> Iterator[int]:
    """Fisher and Yates's shuffle, keeping only the places that have moved, since a lot may hold billions."""
    moved: dict[int, int] = {}
    for at in range(size):
        pick = rng.randrange(at, size)
        yield moved.get(pick, pick) + 1
        moved[pick] = moved.get(at, at)
