"""Controls that hold one value."""

import math
import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from django.forms.utils import flatatt
from django.utils.html import format_html, format_html_join

from samplestats.core import kinds
from samplestats.core.columns import level_text
from samplewise.methods.controls.base import Attributes, Control, Typed
from samplewise.methods.slots import POINTS_FOR_THOUSANDS

_NUMBER = re.compile(r"[+-]?(\d{1,400}(\.\d{0,400})?|\.\d{1,400})(e[+-]?\d{1,3})?", re.IGNORECASE)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")


def _styled(style: str, name: str, label: str, attrs: Attributes) -> str:
    named = {} if "id" in attrs else {"aria-label": label}
    invalid = " is-invalid" if attrs.get("aria-invalid") else ""
    return flatatt({**named, **attrs, "name": name, "class": style + invalid})


class Text(Control):
    style = "form-control"

    def __init__(self, label: str, attrs: Attributes | None = None) -> None:
        super().__init__(label)
        self.attrs = {"type": "text", "autocomplete": "off", "spellcheck": "false", **(attrs or {})}

    def write(self, value: Any) -> Typed:
        return Typed([level_text(value)])

    def read(self, typed: Typed) -> Any:
        return typed.text.strip() or None

    def render(self, name: str, typed: Typed, attrs: Attributes) -> str:
        every = {**self.attrs, **attrs, "value": typed.text}
        return format_html("<input{}>", _styled(self.style, name, self.label, every))


class Formula(Text):
    style = "form-control font-monospace"


class Level(Text):
    """In the browser it becomes a list of the levels of whichever column is chosen."""

    def __init__(self, kind: kinds.Level) -> None:
        super().__init__(kind.label, {"data-level-of": kind.of})

    def read(self, typed: Typed) -> Any:
        return typed.text if typed.text.strip() else None


class Number(Text):
    style = "form-control number"

    def __init__(self, kind: kinds.Number, *, whole: bool = False) -> None:
        # A phone's number pad has no minus sign.
        signed = not kind.percent and kind.allows(-1e-9)
        super().__init__(kind.label, {} if signed else {"inputmode": "decimal"})
        self.kind, self.whole = kind, whole

    def write(self, value: Any) -> Typed:
        number = Decimal(str(value)).scaleb(2 if self.kind.percent else 0).normalize()
        return Typed([f"{number:f}" if -9 < number.adjusted() < 18 else str(number)])

    def read(self, typed: Typed) -> Any:
        if not (given := typed.text.strip()):
            return None
        text = self._with_a_point(re.sub(r"\s", "", given).replace("\N{MINUS SIGN}", "-").removesuffix("%"))
        if not _NUMBER.fullmatch(text) or math.isinf(float(text)):
            raise self.refusal(f'is "{given[:40]}". Give a number.')
        # In decimal, so that 7% is 0.07 and not 0.07000000000000001.
        number = Decimal(text).scaleb(-2 if self.kind.percent or given.endswith("%") else 0)
        is_whole = number == number.to_integral_value()
        if (self.whole and not is_whole) or not self.kind.allows(float(number)):
            wanted = "a whole number" if self.whole else "a percentage" if self.kind.percent else "a number"
            ends = self.kind.range_in_words(in_percent=self.kind.percent)
            raise self.refusal(f"is {given[:40]}. Give {f'{wanted} {ends}'.strip()}.")
        return int(number) if is_whole and abs(number) < 2**63 else float(number)

    def _with_a_point(self, text: str) -> str:
        if self.whole and POINTS_FOR_THOUSANDS.fullmatch(text):
            return text.replace(".", "")
        if not _THOUSANDS.fullmatch(text):
            return text.replace(",", ".")
        if self.whole or "." in text or text.count(",") > 1:
            return text.replace(",", "")
        readings = f"{text.replace(',', '')} or {text.replace(',', '.')}"
        raise self.refusal(f'is "{text}", which can be read in two ways. Write {readings}.')

    def render(self, name: str, typed: Typed, attrs: Attributes) -> str:
        box = super().render(name, typed, attrs)
        if not self.kind.percent:
            return box
        return format_html('<div class="input-group number">{}<span class="input-group-text">%</span></div>', box)

    def in_words(self, value: Any) -> str:
        return self.write(value).text + ("%" if self.kind.percent else "")


class Select(Control):
    def __init__(self, label: str, options: Mapping[str, str], blank: str | None = "Choose…") -> None:
        super().__init__(label)
        self.options, self.blank = options, blank

    def write(self, value: Any) -> Typed:
        return Typed([str(value)])

    def read(self, typed: Typed) -> Any:
        if typed.text and typed.text not in self.options:
            raise self.refusal(f'cannot be "{typed.text[:60]}". Choose from the list.')
        return typed.text or None

    def render(self, name: str, typed: Typed, attrs: Attributes) -> str:
        options = {**({} if self.blank is None else {"": self.blank}), **self.options}
        if typed.text:
            # What was given by another route stays in view, instead of silently turning into something else.
            options.setdefault(typed.text, typed.text)
        rows = ((value, " selected" if value == typed.text else "", text) for value, text in options.items())
        listed = format_html_join("", '<option value="{}"{}>{}</option>', rows)
        return format_html("<select{}>{}</select>", _styled("form-select", name, self.label, attrs), listed)

    def in_words(self, value: Any) -> str:
        return self.options.get(value, value)


class Column(Select):
    """Offers the suitable columns. The method has the last word on any other."""

    def read(self, typed: Typed) -> Any:
        return typed.text or None

    def in_words(self, value: Any) -> str:
        return str(value)


class YesOrNo(Select):
    """A flag that may also be left open."""

    def __init__(self, label: str, blank: str | None) -> None:
        super().__init__(label, {"True": "Yes", "False": "No"}, blank)

    def read(self, typed: Typed) -> Any:
        return (chosen := super().read(typed)) and chosen == "True"

    def in_words(self, value: Any) -> str:
        return self.options[str(value)]


class Checkbox(YesOrNo):
    def read(self, typed: Typed) -> Any:
        return bool(super().read(typed))

    def render(self, name: str, typed: Typed, attrs: Attributes) -> str:
        every = {**attrs, "type": "checkbox", "value": "True", "checked": typed.text == "True"}
        return format_html("<input{}>", _styled("form-check-input", name, self.label, every))
