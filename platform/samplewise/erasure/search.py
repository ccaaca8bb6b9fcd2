"""Looking for a person's name in all that was typed. It goes from titles, and the rest is listed."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from django.db import IntegrityError, transaction
from django.db.models import Max, Q

from samplewise.erasure.clues import Clues
from samplewise.erasure.left import Left, Why
from samplewise.erasure.people import Person
from samplewise.erasure.places import PLACES, TRAIL, Place, texts_in

MOST_LISTED = 100
"""Of one kind of row, such as answers."""
_BATCH = 5_000

Values = dict[str, object]


class Search:
    """Making one does the slow reading, and changes nothing."""

    def __init__(self, person: Person) -> None:
        self.team_id, self.sure, self.possible = person.team_id, Clues.sure(person), Clues.possible(person)
        self.places = [place for place in PLACES.values() if place.fields and any(self._clues_for(place))]
        titled = (place for place in self.places if place.titles)
        self.latest = {place.label: place.rows.aggregate(pk=Max("pk", default=0))["pk"] for place in titled}
        self.found = {place.label: self._matching(place) for place in self.places}

    def settle(self) -> list[Left]:
        """Call it last in the transaction that erases them, so that it lists only what is really left."""
        kept = {place.label: self._as_now(place, MOST_LISTED) for place in self.places if not place.titles}
        # What another row has as a whole value is a namesake's too, or a household's, or just "Not given".
        alone = self.sure.other_than(texts_in([list(rows.values()) for rows in kept.values()]))
        for place in (place for place in self.places if place.titles):
            rows = self._as_now(place)
            kept[place.label] = {pk: _reworded(place, pk, values, alone) for pk, values in rows.items()}
        return [each for place in self.places for each in self._listed(place, kept[place.label])]

    def _clues_for(self, place: Place) -> list[Clues]:
        return [self.sure] if place.of_people else [self.sure, self.possible]

    def _matching(self, place: Place, rows: Q | None = None) -> list[int]:
        """Those that surely name them come first."""
        read = place.read(place.likely_rows(self.team_id, self._clues_for(place)).filter(rows or Q()))
        matches = [(why != Why.NAMED, pk) for pk, values in read if (why := self._why(place, values))]
        return [pk for _, pk in sorted(matches)]

    def _why(self, place: Place, value: object) -> Why | None:
        if self.sure.are_in(texts := list(texts_in(value))):
            return Why.NAMED
        return Why.PART if not place.of_people and self.possible.are_in(texts) else None

    def _as_now(self, place: Place, most: int | None = None) -> dict[int, Values]:
        """The erasure itself starts jobs, which copy titles."""
        pks = self.found[place.label][:most]
        if place.titles:
            pks = list(dict.fromkeys(pks + self._matching(place, Q(pk__gt=self.latest[place.label]))))
        batches = (place.rows.filter(pk__in=pks[start : start + _BATCH]) for start in range(0, len(pks), _BATCH))
        return {pk: values for batch in batches for pk, values in place.read(batch)}

    def _listed(self, place: Place, rows: Mapping[int, Values]) -> Iterator[Left]:
        left = [
            Left(why, place.fields[name].format(self._keys(place, value)), place.label, pk, name)
            for pk, values in rows.items()
            for name, value in values.items()
            if (why := self._why(place, value))
        ]
        left.sort(key=lambda each: each.why != Why.NAMED)
        if place is TRAIL:
            left = [replace(each, why=Why.IN_TRAIL) for each in left]
        yield from left[:MOST_LISTED]
        unread = 0 if place.titles else len(self.found[place.label][MOST_LISTED:])
        if more := unread + len(left[MOST_LISTED:]):
            what = next(iter(place.fields.values())).format("a question")
            yield Left(left[-1].why if left else Why.PART, f"{what}, and {more - 1:,} more like it", place.label)

    def _keys(self, place: Place, value: object) -> str:
        keys = [key for key, each in value.items() if self._why(place, each)] if isinstance(value, dict) else []
        return ", ".join(sorted(keys))


def _reworded(place: Place, pk: int, values: Values, clues: Clues) -> Values:
    texts = {name: text for name, text in values.items() if isinstance(text, str) and clues.are_in([text])}
    if place is TRAIL or not texts:
        return values
    row, longest = place.rows.filter(pk=pk), {field.name: field.max_length for field in place.model._meta.fields}
    with suppress(IntegrityError), transaction.atomic():  # Another may have the title that this would become.
        row.update(**{name: clues.scrubbed(text)[: longest[name]] for name, text in texts.items()})
    return dict(place.read(row)).get(pk, {})
