"""The control that each kind of question gets on a page. It needs no stored response."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import count

from surveys import logic
from surveys.interviews.markup import markup
from surveys.interviews.media import Gallery
from surveys.interviews.posted import ANSWER, fingerprint
from surveys.interviews.words import Words

LONGEST_LIST = 30
"""A longer single choice is a drop-down list."""
LONGEST_SCALE = 11
"""A range with more steps is typed or slid."""

_TEMPLATES = {"acknowledge": "acknowledge", "note": "note", "file": "file", "rank": "rank"}
_PLACES = ("geopoint", "geotrace", "geoshape")
_CLOCK = r"([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d{1,3})?)?"
# A picker silently blanks a value in any other spelling.
_PICKERS = {
    "date": ("date", r"\d{4}-\d\d-\d\d", "YYYY-MM-DD"),
    "month-year": ("month", r"\d{4}-\d\d", "YYYY-MM"),
    "year": ("text", r"\d{4}", "YYYY"),
    "time": ("time", _CLOCK, "HH:MM"),
    "datetime": ("datetime-local", rf"\d{{4}}-\d\d-\d\dT{_CLOCK}", "YYYY-MM-DD HH:MM"),
}


@dataclass(frozen=True)
class Option:
    code: str
    label: str
    key: str
    """The number that chooses it from the keyboard."""
    selected: bool
    exclusive: bool = False
    place: int = 0
    """In a ranking, from 1."""
    media: dict[str, str] | None = None


@dataclass(frozen=True)
class Control:
    field: logic.Field
    id: str
    words: Words
    in_grid: bool = False
    heads_grid: bool = False
    gallery: Gallery | None = None

    @property
    def name(self) -> str:
        return ANSWER + self.field.path

    @property
    def takes_input(self) -> bool:
        return not self.field.read_only and self.field.kind != "note"

    @property
    def template(self) -> str:
        field, looks = self.field, {"minimal", "autocomplete", "search"} & set(self.field.appearance)
        drops_down = looks or len(field.choices) > LONGEST_LIST
        if not self.takes_input:
            name = "note"
        elif field.kind == "select_one" and not (self.in_grid or _is_illustrated(field)) and drops_down:
            name = "dropdown"
        elif field.kind in ("select_one", "select_multiple") or self._steps:
            name = "choices"
        else:
            name = _TEMPLATES.get(field.kind, "line")
        return f"surveys/controls/{name}.html"

    @property
    def label(self) -> str:
        return markup(self.words.translate(self.field.label))

    @property
    def hint(self) -> str:
        return markup(self.field.hint)

    @property
    def media(self) -> dict[str, str]:
        return self.gallery.addresses(self.field.media) if self.gallery else {}

    @property
    def guidance(self) -> str:
        return markup(self.field.guidance_hint)

    @property
    def error(self) -> str:
        return self.words.translate(self.field.error.message) if self.field.error else ""

    @property
    def how(self) -> str:
        field = self.field
        if field.bounds and not self._steps:
            return f"\u2066{_number(field.bounds[0])} … {_number(field.bounds[1])}\u2069"
        key = "place" if field.kind in _PLACES else {"select_multiple": "choose_all", "rank": "rank"}.get(field.kind)
        return self.words[key] if key and self.takes_input and not (field.hint or self.in_grid) else ""

    @cached_property
    def options(self) -> list[Option]:
        field = self.field
        if self._steps:
            labels = {step: step for step in self._steps} | {
                code: self.words[why] for code, why in field.missing.items()
            }
            return [Option(code, label, code, code == field.value) for code, label in labels.items()]
        numbers = {offer.code for offer in field.choices if re.fullmatch("-?[0-9]+", offer.code)}
        free = (str(number) for number in count(1) if str(number) not in numbers)
        places = {code: place for place, code in enumerate(field.value.split(), 1)}
        return [
            Option(
                code=offer.code,
                label=markup(self.words.translate(offer.label) if offer.code == "other" else offer.label) or offer.code,
                key=offer.code if offer.code in numbers else next(free),
                selected=offer.selected,
                exclusive=offer.exclusive,
                place=places.get(offer.code, 0),
                media=self.gallery.addresses(offer.media) if self.gallery else None,
            )
            # A list made from a repeat's answers can hold a code twice.
            for offer in {offer.code: offer for offer in field.choices}.values()
        ]

    @cached_property
    def _steps(self) -> list[str]:
        """The values of a range that is short enough to show them all."""
        if not self.field.bounds:
            return []
        start, end, step = self.field.bounds
        steps, step = int(abs((end - start) / step) + 1e-6) + 1, abs(step) if end > start else -abs(step)
        return [_number(start + at * step) for at in range(steps)] if steps <= LONGEST_SCALE else []

    @property
    def layout(self) -> str:
        if self._steps:
            return "choices-scale"
        return "choices-across" if self.in_grid or "likert" in self.field.appearance else ""

    @property
    def slider(self) -> dict[str, str]:
        if not (bounds := self.field.bounds):
            return {}
        return {"min": _number(min(bounds[:2])), "max": _number(max(bounds[:2])), "step": _number(abs(bounds[2]))}

    @property
    def is_place(self) -> bool:
        return self.field.kind in _PLACES

    @property
    def is_long(self) -> bool:
        return "multiline" in self.field.appearance or "\n" in self.field.value or self.field.kind in _PLACES[1:]

    @cached_property
    def input(self) -> dict[str, str]:
        """The attributes of a one-line input."""
        field, value = self.field, self.field.value
        if field.kind in _PICKERS:
            part = next((each for each in ("month-year", "year") if each in field.appearance), "")
            part = part if field.kind == "date" else ""
            kind, pattern, spelling = _PICKERS[part or field.kind]
            if not field.error:
                value = value[: len(spelling)] if part else re.sub(r"(:00)?\.000$", "", value)
            readable = not value or (re.fullmatch(pattern, value, re.ASCII) and not _is_unreadable(field))
            return {"type": kind if readable else "text", "value": value, "placeholder": spelling, "dir": "ltr"}
        # Numbers are typed as text: a number input would drop "12,5" and other scripts' digits without a word.
        if field.kind in ("integer", "decimal") or "numbers" in field.appearance:
            # A phone's number pad has no minus.
            signed = re.search(r"(?<!\w)-\d", " ".join([field.hint, field.label, value, self.how, *field.missing]))
            pad = "text" if signed else "decimal" if field.kind == "decimal" else "numeric"
            return {"type": "text", "value": value, "inputmode": pad, "dir": "ltr"}
        return {"type": "text", "value": value} | ({"dir": "ltr"} if self.is_place else {})

    @property
    def accept(self) -> str:
        return "" if self.field.type == "file" else f"{self.field.type}/*"

    @property
    def answer(self) -> str:
        return markup(", ".join(offer.label for offer in self.field.choices if offer.selected)) or self.field.value

    @property
    def seen(self) -> str:
        return fingerprint(self.field, self.field.saved)

    @property
    def shape(self) -> str:
        """Changes when the control must be drawn again, which what is typed in it does not call for."""
        field = self.field
        value = field.value if field.automatic or field.read_only else ""
        parts = [field.label, field.hint, self.error, value, self.template, self.heads_grid, field.media]
        return fingerprint(field, repr([parts, [(offer.code, offer.label) for offer in field.choices]]))


def controls_on(page: logic.Page, words: Words, gallery: Gallery) -> list[Control]:
    return controls_for(page.fields, words, table=page.table, gallery=gallery)


def controls_for(
    fields: list[logic.Field], words: Words, *, table: bool = False, gallery: Gallery | None = None
) -> list[Control]:
    """Neighbours in a table that have the same choices share one row of headings."""
    controls: list[Control] = []
    above: list[str] = []
    for field in fields:
        gridded = (table or bool({"list", "list-nolabel"} & set(field.appearance))) and not field.read_only
        columns = [offer.label for offer in field.choices] if gridded and field.kind != "rank" else []
        columns = columns if len(columns) <= LONGEST_SCALE and not _is_illustrated(field) else []
        heads_grid = columns not in ([], above)
        controls.append(Control(field, f"question-{field.path}", words, bool(columns), heads_grid, gallery))
        above = columns
    return controls


def _is_illustrated(field: logic.Field) -> bool:
    """A drop-down list and the cells of a table have no room for its choices' media."""
    return any(offer.media for offer in field.choices)


def _number(value: float) -> str:
    return f"{round(value, 9) + 0.0:.12g}"


def _is_unreadable(field: logic.Field) -> bool:
    return field.error is not None and field.error.rule == "type"
