from typing import Any

from django import template

from samplestats import Result
from samplewise.methods.results import without_rows

register = template.Library()

_ROWS_IN_VIEW = 16


@register.simple_tag
def result_parts(result: Result, with_rows: object) -> dict[str, Any]:
    """What `<c-result>` draws."""
    visible = result if with_rows else without_rows(result)
    values = visible.shown_values()
    tables = [(name, visible.shown_table(name)) for name, table in visible.tables.items() if len(table)]
    return {
        "headline": [values[name] for name in visible.headline if name in values],
        "values": list(values.values()) if values.keys() - set(visible.headline) else [],
        "charts": list(visible.shown_charts().values()),
        "tables": [(name, view, view.total_rows <= _ROWS_IN_VIEW) for name, view in tables],
        "withheld": not with_rows and bool(result.row_level),
    }
