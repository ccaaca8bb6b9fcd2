"""Moves a value between its stored form and the form in which expressions use it."""

import math
import re
from datetime import date, datetime, time
from decimal import Decimal

from surveys.logic.expressions import dates
from surveys.logic.expressions.values import EvaluationError, Scalar, number, stored_text
from surveys.logic.form.nodes import Node
from surveys.logic.reading import Answer, Unreadable, read_answer


def answer_text(answer: Answer) -> str:
    """An answer as it would be typed."""
    if isinstance(answer, list):
        return " ".join(answer)
    if isinstance(answer, float):
        return format(Decimal(repr(answer)), "f").removesuffix(".0")
    return "" if answer is None else str(answer)


def to_scalar(node: Node, answer: Answer, today: date) -> Scalar:
    if isinstance(answer, int | float):
        return float(answer)
    if not isinstance(answer, str):
        return answer_text(answer)
    match node.kind:
        case "date":
            return date.fromisoformat(answer)
        case "datetime":
            return datetime.fromisoformat(answer)
        case "time":
            return datetime.combine(today, time.fromisoformat(answer))
    return answer


def to_answer(node: Node, value: Scalar) -> Answer:
    """A calculated value as this question stores it. Raises EvaluationError if it is of another type."""
    if value == "":
        return None
    try:
        match node.kind:
            case "integer" | "decimal" if math.isfinite(found := number(value)):
                return int(found) if node.kind == "integer" else found
            case "integer" | "decimal" if isinstance(value, float):
                return None
            case "date":
                value = day.date() if (day := dates.moment(value)) else ""
            case "datetime":
                value = dates.to_date_time(value)
            case "time" if isinstance(value, datetime):
                return read_answer(node, value.timetz())
            case "text" if type(value) is date:
                # JavaRosa stores a calculated day as its midnight.
                return f"{value}T00:00:00.000Z"
            case "text":
                return stored_text(value)
        return read_answer(node, stored_text(value))
    except Unreadable as error:
        raise EvaluationError(f"Its result does not suit the question's type. {error}") from None


def typed_like(text: str, model: Scalar) -> Scalar:
    """A calculation's stored text as the number or date that it was. `model` is what the calculation gives now."""
    if isinstance(model, str) and model:
        return text
    if re.fullmatch(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?(E-?[0-9]+)?", text):
        return float(text)
    try:
        return (dates.to_date_time(text) if "T" in text else dates.to_date(text)) if text[4:5] == "-" else text
    except EvaluationError:
        return text
