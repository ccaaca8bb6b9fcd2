"""The parts of a page that look the same to most respondents, and so are drawn once in each process."""

from dataclasses import dataclass, field
from functools import cache, lru_cache

from django import template
from django.template.loader import render_to_string

from surveys.interviews.controls import LONGEST_LIST, Control
from surveys.interviews.words import Words

register = template.Library()


@register.filter
def put_in(message: str, words: Words) -> str:
    return words.translate(message)


@register.simple_tag
@cache
def public_assets(right_to_left: bool) -> str:
    return render_to_string("surveys/interviews/public_assets.html", {"right_to_left": right_to_left})


@dataclass(frozen=True)
class _Drawing:
    control: Control = field(compare=False)
    described: str
    """All of the control that could show."""
    first: bool
    keyboard: bool


@register.simple_tag
def question(control: Control, first: bool, keyboard: bool) -> str:
    if not _is_common(control):
        return _html(control, first, keyboard)
    described = repr([control.field, control.id, control.words["code"], control.in_grid, control.heads_grid])
    return _kept(_Drawing(control, described, first, keyboard))


def _is_common(control: Control) -> bool:
    """Blank and small. Media are left out, since a file may be uploaded at any time."""
    asked = control.field
    if asked.value or asked.saved or asked.error or len(asked.choices) > LONGEST_LIST:
        return False
    return not (asked.media or any(offer.media for offer in asked.choices))


@lru_cache(maxsize=1024)
def _kept(drawing: _Drawing) -> str:
    return _html(drawing.control, drawing.first, drawing.keyboard)


def _html(control: Control, first: bool, keyboard: bool) -> str:
    context = {"control": control, "field": control.field, "first": first, "keyboard": keyboard}
    return render_to_string(control.template, context)
