from datetime import datetime

from django import template
from django.utils import timezone

from surveys.fieldwork.cases.states import STATES

register = template.Library()


@register.filter
def state_in_words(state: str) -> str:
    return str(STATES[state])


@register.filter
def is_due(moment: datetime) -> bool:
    return moment <= timezone.now()
