"""Which control a parameter gets."""

from collections.abc import Sequence

from samplestats.core import kinds
from samplestats.core.parameters import Parameter
from samplewise.methods.controls import nested, single
from samplewise.methods.controls.base import Control
from samplewise.methods.controls.distribution import Distribution
from samplewise.methods.slots import Slot
from samplewise.uploads.summary import ColumnSummary

_CHOOSE = "Choose…"
_MOST_OFFERED = 16
_MOST_DOSES = 20
"""With more different values than this, a column with decimals is a measurement."""


def control_for(parameter: Parameter, columns: Sequence[ColumnSummary] = ()) -> Control:
    kind = parameter.kind
    if isinstance(kind, kinds.Flag) and isinstance(parameter.default, bool):
        return single.Checkbox(kind.label, None)
    if parameter.required or parameter.many:
        blank = _CHOOSE
    elif parameter.default is None:
        blank = "None" if isinstance(kind, kinds.Column) else "Not set"
    else:
        blank = None
    return _control(Slot.of(parameter), columns, blank, required=parameter.required)


def _control(
    slot: Slot, columns: Sequence[ColumnSummary], blank: str | None = _CHOOSE, *, required: bool = False
) -> Control:
    kind = slot.kind
    if slot.item:
        if isinstance(kind, kinds.Choice):
            return nested.Ticks(single.Select(kind.label, kind.options))
        return nested.Items(kind.label, _control(slot.item, columns))
    match kind:
        case kinds.Column():
            return single.Column(kind.label, _suitable(kind, columns), blank)
        case kinds.Number():
            return single.Number(kind, whole=slot.whole)
        case kinds.Choice():
            return single.Select(kind.label, kind.options, blank)
        case kinds.Flag():
            return single.YesOrNo(kind.label, blank)
        case kinds.Level():
            return single.Level(kind)
        case kinds.Distribution():
            return Distribution(kind.label, kind.families)
        case kinds.Formula():
            return single.Formula(kind.label, {"placeholder": f"Such as {kind.example}"} if kind.example else {})
        case kinds.Mapping():
            key, value = _control(Slot(kind.key, str), columns), _control(slot.value(kind), columns)
            offered = _offered(kind.key, value)
            chosen_by_hand = isinstance(kind.key, kinds.Column) or isinstance(value, nested.Grid)
            needs_values = chosen_by_hand or (required and not offered)
            return nested.Grid(kind.label, key, value, offered, needs_values=needs_values)
        case kinds.Rows():
            return nested.Record(kind.label, {name: _control(cell, columns) for name, cell in slot.cells(kind).items()})
        case _:
            return single.Text(kind.label)


def _suitable(kind: kinds.Column, columns: Sequence[ColumnSummary]) -> dict[str, str]:
    return {
        column["name"]: f"{column['name']}: {column['label'][:80]}" if column["label"] else column["name"]
        for column in columns
        if _suits(kind, column)
    }


def _suits(kind: kinds.Column, column: ColumnSummary) -> bool:
    if kind.holds == "numbers":
        return column["kind"] in ("number", "yes or no")
    if kind.holds == "categories" and column["kind"] == "number":
        if (levels := column["levels"]) is None:
            return bool(column.get("whole", True))
        return len(levels) <= _MOST_DOSES or not any("." in level for level in levels)
    return True


def _offered(key: kinds.Kind, value: Control) -> list[str]:
    if isinstance(key, kinds.Choice) and value.compact and len(key.options) <= _MOST_OFFERED:
        return list(key.options)
    return []
