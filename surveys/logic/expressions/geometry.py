"""The `distance` and `area` functions, in metres on a sphere with the Earth's equatorial radius."""

import math
from contextlib import suppress
from itertools import pairwise

from surveys.logic.expressions.values import EvaluationError, Value, scalars, string

_RADIUS = 6_378_100


def _points(values: tuple[Value, ...]) -> list[tuple[float, float]]:
    places = [place.split() for value in scalars(values) for place in string(value).split(";") if place.strip()]
    with suppress(ValueError, IndexError):
        points = [(float(place[0]), float(place[1])) for place in places]
        if all(abs(lat) <= 90 and abs(lon) <= 180 for lat, lon in points):
            return [(math.radians(lat), math.radians(lon)) for lat, lon in points]
    raise EvaluationError("It needs locations and was given something else.")


def distance(*values: Value) -> float:
    total = 0.0
    for (lat1, lon1), (lat2, lon2) in pairwise(_points(values)):
        half_chord = (
            math.sin((lat2 - lat1) / 2) ** 2 + math.cos(lat1) * math.cos(lat2) * math.sin((lon2 - lon1) / 2) ** 2
        )
        total += 2 * _RADIUS * math.asin(min(1, math.sqrt(half_chord)))
    return total


def area(value: Value) -> float:
    points = _points((value,))
    flat = [((lon - points[0][1]) * math.cos(lat), lat - points[0][0]) for lat, lon in points]
    return abs(sum(x1 * y2 - x2 * y1 for (x1, y1), (x2, y2) in pairwise(flat))) / 2 * _RADIUS**2
