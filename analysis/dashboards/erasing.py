"""Taking an erased person's name or address out of pins' filters, and the titles that repeat those."""

from functools import partial

from analysis.dashboards.models import Pin
from samplewise.erasure import Mentions, Person, Step
from surveys.questionnaire.models import Question


def purge_pins(person: Person) -> list[Step]:
    return [partial(_reword, person.team_id, Mentions.of(person))]


def _reword(team_id: int, mentions: Mentions) -> None:
    """It runs once they have left the codebook, so a choice that is still there is others' too."""
    for pin in Pin.objects.filter(dashboard__team=team_id, kind=Pin.Kind.TREND):
        filters = {name: pin.source[name] for name in ("question", "where")}
        if theirs := mentions.found_in(filters):
            questions = Question.objects.filter(version__survey=pin.source["survey"])
            theirs -= mentions.found_in(list(questions.values_list("choices", flat=True)))
        if found := mentions.only(theirs):
            pin.source, pin.title = pin.source | found.scrubbed(filters), found.scrubbed(pin.title)[:200]
            pin.save(update_fields=["source", "title"])
