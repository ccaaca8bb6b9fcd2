"""Which item to take from the lot next.

The lot has one random order, which is dealt out to its inspectors ahead of need, so no two hold the same item.
"""

import random
from collections.abc import Iterator
from itertools import islice

from django.db import transaction

from qc.lots.models import Hand, Lot

DRAWS_AHEAD = 300
"""So many items can be drawn as told while there is no connection."""


def next_units(lot: Lot, inspector_id: int) -> list[int]:
    """Places in the lot, from 1, that nobody has logged yet and that no colleague is told to draw."""
    if not lot.under_way:
        return []
    units, changed = _deal(lot, inspector_id)
    if changed:
        with transaction.atomic():
            Lot.objects.select_for_update(no_key=True).get(pk=lot.pk)
            units, changed = _deal(lot, inspector_id)
            for hand in changed:
                hand.save()
    return units[:DRAWS_AHEAD]


def _deal(lot: Lot, inspector_id: int) -> tuple[list[int], list[Hand]]:
    """What the inspector has yet to draw, topped up in memory, and the hands that this changes."""
    logged = set(lot.items.exclude(number=None).values_list("unit", flat=True))
    hands = {hand.inspector_id: hand for hand in lot.hands.order_by("id")}
    mine = hands.setdefault(inspector_id, Hand(lot=lot, inspector_id=inspector_id))
    left = {owner: [unit for unit in hand.units if unit not in logged] for owner, hand in hands.items()}
    if len(left[inspector_id]) >= DRAWS_AHEAD:
        return left[inspector_id], []
    taken = logged.union(*left.values())
    free = (unit for unit in _shuffled(lot.size, random.Random(lot.seed)) if unit not in taken)
    more = list(islice(free, 2 * DRAWS_AHEAD))
    changed = [mine] if more else []
    # A small lot runs out. Then the fullest hand gives up its far end, and never the item that its owner is at.
    fullest = max(left, key=lambda owner: len(left[owner]))
    held = len(left[inspector_id]) + len(more)
    if held < DRAWS_AHEAD and len(left[fullest]) > 2 * held + 1:
        given = left[fullest][-((len(left[fullest]) - held) // 2) :]
        hands[fullest].units = [unit for unit in hands[fullest].units if unit not in given]
        more, changed = more + given, [mine, hands[fullest]]
    mine.units += more
    return left[inspector_id] + more, changed


def _shuffled(size: int, rng: random.Random) -> Iterator[int]:
    """Fisher and Yates's shuffle, keeping only the places that have moved, since a lot may hold billions."""
    moved: dict[int, int] = {}
    for at in range(size):
        pick = rng.randrange(at, size)
        yield moved.get(pick, pick) + 1
        moved[pick] = moved.get(at, at)
