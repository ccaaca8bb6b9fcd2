"""From the words on a command line to a method's parameters."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import pandas as pd

from samplestats import InputError
from samplestats.core import kinds
from samplestats.core.columns import level_text
from samplestats.core.parameters import suggest
from samplestats.core.registry import Method
from samplewise.methods.slots import POINTS_FOR_THOUSANDS, Slot

YES_OR_NO = {"true": True, "yes": True, "false": False, "no": False}

Words = Mapping[str, Sequence[str]]
"""The values given under each path, such as `column` or `priors.shape`."""


def params_from(method: Method, words: Words, data: pd.DataFrame | None, base: Mapping[str, Any]) -> dict[str, Any]:
    """`base` with what the words say laid over it."""
    params = dict(base)
    reader = _Reader(data, params)
    # Columns come first, since a level is looked up in its column.
    for path in sorted(words, key=lambda each: isinstance(method.parameters[each.split(".")[0]].kind, kinds.Level)):
        name, _, inner = path.partition(".")
        try:
            params[name] = reader.placed(Slot.of(method.parameters[name]), params.get(name), inner, words[path])
        except InputError as error:
            raise InputError(path, error.problem) from None
    return params


def how_to_nest(slot: Slot) -> str:
    """What follows the option's name, such as `.NAME VALUE`."""
    match slot.kind:
        case kinds.Mapping() as kind:
            key = re.sub(r"[^A-Z]+", "_", kind.key.label.upper())
            return f"{'.ROW' if slot.item else ''}.{key}{how_to_nest((slot.item or slot).value(kind))}"
        case kinds.Rows() as kind:
            return f"{'.ROW' if slot.item else ''}.{{{'|'.join(kind.columns)}}} VALUE"
        case _:
            return " VALUE"


@dataclass(frozen=True)
class _Reader:
    data: pd.DataFrame | None
    params: Mapping[str, Any]

    def placed(self, slot: Slot, held: Any, path: str, texts: Sequence[str]) -> Any:
        """`held`, with the texts put in at `path`."""
        if not path:
            return self._value(slot, texts)
        if slot.item and isinstance(slot.kind, kinds.Mapping | kinds.Rows):
            rows, (number, _, rest) = list(held) if isinstance(held, list) else [], path.partition(".")
            if not (number.isdecimal() and len(number) < 9 and 1 <= int(number) <= len(rows) + 1):
                raise InputError(None, f"needs a row number from 1 to {len(rows) + 1} after the first dot.")
            at = int(number) - 1
            rows[at : at + 1] = [self.placed(slot.item, rows[at] if at < len(rows) else None, rest, texts)]
            return rows
        parts = dict(held) if isinstance(held, dict) else {}
        key, inner = self._first_step(slot, path)
        return parts | {key: self.placed(inner, parts.get(key), path[len(key) + 1 :], texts)}

    def _first_step(self, slot: Slot, path: str) -> tuple[str, Slot]:
        key = path.partition(".")[0]
        if isinstance(slot.kind, kinds.Rows):
            if key not in (cells := slot.cells(slot.kind)):
                raise InputError(None, f'has no part "{key}". {suggest(key, cells)}')
            return key, cells[key]
        if not isinstance(slot.kind, kinds.Mapping):
            raise InputError(None, f'has no part "{key}".')
        inner = slot.value(slot.kind)
        if not isinstance(inner.kind, kinds.Mapping | kinds.Rows):
            return path, inner
        dotted = (name for name in self._columns() if path.startswith(f"{name}."))
        return max(dotted, key=len, default=key), inner

    def _value(self, slot: Slot, texts: Sequence[str]) -> Any:
        nested = isinstance(slot.kind, kinds.Mapping | kinds.Rows)
        if len(texts) == 1 and (nested or (slot.item and re.fullmatch(r'\[(".*"|[-+.,\deE ]*)\]', texts[0]))):
            try:
                return json.loads(texts[0])
            except (ValueError, RecursionError):
                spelled = f"--OPTION{how_to_nest(slot)}"
                raise InputError(None, f"cannot be read. Give it as {spelled}, or in a file with --params.") from None
        if slot.item and not nested:
            return [_single(slot.item, piece) for text in texts for piece in self._pieces(slot.kind, text)]
        if len(texts) > 1:
            raise InputError(None, f"is given {len(texts)} times. Give it once.")
        return _single(slot, texts[0])

    def _pieces(self, kind: kinds.Kind, text: str) -> list[str]:
        if "," not in text or text in self._known(kind):
            return [text]
        pieces = [piece.strip() for piece in _split_outside_brackets(text)]
        if isinstance(kind, kinds.Number) and any(re.match(r"0\d", piece) for piece in pieces):
            raise InputError(None, f'is "{text[:60]}". Commas separate numbers here: write 1000 and 0.05.')
        return pieces

    def _columns(self) -> list[str]:
        return [] if self.data is None else list(self.data.columns)

    def _known(self, kind: kinds.Kind) -> list[str]:
        """Names that stay whole though they hold a comma."""
        if not isinstance(kind, kinds.Level) or self.data is None:
            return self._columns()
        named = self.params.get(kind.of)
        columns = [name for name in self._columns() if name in (named if isinstance(named, list) else [named])]
        return [level_text(level) for name in columns for level in self.data[name].dropna().unique()]


def _split_outside_brackets(text: str) -> Iterator[str]:
    depth = start = 0
    for at, character in enumerate(text):
        depth += (character == "(") - (character == ")")
        if character == "," and depth <= 0:
            yield text[start:at]
            start = at + 1
    yield text[start:]


def _single(slot: Slot, text: str) -> Any:
    if isinstance(slot.kind, kinds.Flag):
        return YES_OR_NO.get(text.lower(), text)
    if not isinstance(slot.kind, kinds.Number):
        return text
    if slot.whole and POINTS_FOR_THOUSANDS.fullmatch(text):
        return int(text.replace(".", ""))
    try:
        number = Decimal(text.removesuffix("%")).scaleb(-2 if text.endswith("%") else 0)
        return int(number) if abs(number) < 2**63 and number == number.to_integral_value() else float(number)
    except ArithmeticError:
        raise InputError(None, f'is "{text[:60]}". Give a number, such as 1000 or 0.05.') from None
