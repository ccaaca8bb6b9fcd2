"""The control that each kind of question gets on a page, and how what it sends is read."""

from dataclasses import dataclass

from django.http import QueryDict

from surveys import logic

PREFIX = "answer:"
"""Keeps the answers' field names apart from the page's own."""

_TEMPLATES = {
    "select_one": "choices",
    "select_multiple": "choices",
    "acknowledge": "acknowledge",
    "note": "note",
    "file": "file",
}
# Numbers are typed as text: a number input would drop "12,5" and other scripts' digits without a word.
_INPUTS = {
    "integer": {"type": "text", "inputmode": "numeric"},
    "decimal": {"type": "text", "inputmode": "decimal"},
    "date": {"type": "date"},
    "time": {"type": "time"},
}
_HOW = {
    "select_multiple": "Choose all that apply.",
    "rank": "Type the codes in order, with spaces between them.",
    "datetime": "Such as 2026-03-31 14:30.",
    "geopoint": "Latitude and longitude, such as 59.91 10.75.",
}


@dataclass(frozen=True)
class Control:
    field: logic.Field
    id: str

    @property
    def name(self) -> str:
        return PREFIX + self.field.path

    @property
    def template(self) -> str:
        kind = "note" if self.field.read_only else self.field.kind
        return f"surveys/controls/{_TEMPLATES.get(kind, 'line')}.html"

    @property
    def input(self) -> dict[str, str]:
        field = self.field
        # A phone's number pad has no minus, and a date or time input hides a value in any other spelling.
        if field.kind in ("integer", "decimal"):
            plain = "-" in field.hint + field.label + field.value or bool(field.bounds and min(field.bounds) < 0)
        else:
            plain = len(field.value) > 10 or (field.kind == "time" and len(field.value) > 8)
        return {"type": "text"} if plain else _INPUTS.get(field.kind, {"type": "text"})

    @property
    def how(self) -> str:
        if bounds := self.field.bounds:
            return f"From {bounds[0]:g} to {bounds[1]:g}."
        return "" if self.field.hint or self.field.read_only else _HOW.get(self.field.kind, "")

    @property
    def answer(self) -> str:
        return ", ".join(offer.label for offer in self.field.choices if offer.selected) or self.field.value


def controls_on(page: logic.Page) -> list[Control]:
    return [Control(field, f"question-{at}") for at, field in enumerate(page.fields, 1)]


def answers_in(posted: QueryDict) -> dict[str, list[str]]:
    return {name.removeprefix(PREFIX): values for name, values in posted.lists() if name.startswith(PREFIX)}
