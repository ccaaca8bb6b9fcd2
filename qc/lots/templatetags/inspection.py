from django import template

from qc.lots import standing

register = template.Library()
register.filter(standing.change_in_words)
register.filter(standing.defects_in_words)
register.filter(standing.limits_in_words)
register.filter(standing.progress_of)
register.filter(standing.readings_in_words)
