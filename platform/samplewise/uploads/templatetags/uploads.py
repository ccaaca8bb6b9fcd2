from django import template

from samplewise.uploads.forms import QuestionsForm
from samplewise.uploads.models import Upload
from samplewise.uploads.options import OPTIONS

register = template.Library()


@register.filter
def questions_form(upload: Upload) -> QuestionsForm:
    return QuestionsForm(upload=upload)


@register.filter
def reading_error(upload: Upload) -> str:
    """Why the file was refused, with any option called what the form calls it."""
    labels = {option.name: option.label for option in OPTIONS}
    return f"{labels.get(upload.job.problem_field, '')} {upload.job.problem}".strip() if upload.job else ""
