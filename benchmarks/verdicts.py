"""How a table's row says that its target is met or missed, in the one form that the page's list of misses reads."""

import re

MISSED = re.compile(r"\*\*missed\*\* ×([\d.]+)")


def verdict(target: str, distance: float) -> str:
    """`distance` is the time or error that was measured, over what the target allows."""
    return f"{target}, met" if distance <= 1 else f"{target}, **missed** ×{max(distance, 1.01):.2f}"
