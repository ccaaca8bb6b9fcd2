"""Which questions hold contact details: those that an editor has marked, and those that plainly ask for them."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from django.db import transaction

from samplestats import InputError
from samplewise.accounts.models import User
from samplewise.audit import trail
from surveys.fieldwork.samples.models import CONTACT_DETAILS, ContactMark, Sample
from surveys.fieldwork.samples.panels import CASE_ID
from surveys.logic.document import yes_or_no
from surveys.questionnaire.access import survey_to_edit
from surveys.questionnaire.models import Kind, Question, Survey
from surveys.waves.items import items_of
from surveys.waves.models import Case

DEVICE_TYPES = ("phonenumber", "email", "simserial", "subscriberid")
_APPEARANCES = {"email", "tel", "phone", "telephone", "address"}
_PHONE = r"(tele|cell|mobile) ?phone|phone|mobile|tel|telefon\w?|tel[eé]fono|téléphone|whatsapp|fax|contact(?= n)"
_PHONE_NAME = re.compile(rf"\b({_PHONE})( ?(number|num|no|nr|home|work|mobile|cell))?$")
_NAME = re.compile(
    r"\b((first|last|full|given|family|middle|maiden|sur|fore|nick|vor|nach|f|l)? ?names?|nombre|apellidos?|pr[eé]nom"
    r"|e ?mail|correo|courriel|address?e?|addr|street|anschrift|direcci[oó]n)"
    r"( ?(address|line|first|last|full|home|work|confirm|of \w+))?$"
)
_OF_A_THING = re.compile(
    r"\b(product|brand|company|firm|business|shop|store|school|village|town|city|district|region|county|state|country"
    r"|file|form|wave|survey|party|crop|item|facility|site|area|cluster|project|web|channel|programm?e?)\b"
)
_WORDING = re.compile(
    r"(\byour |^)((full|first|last|family|given|home|postal|street|mobile|contact|best) )*"
    r"((sur)?name|e-?mail( address)?|address|(tele|cell ?)?phone number|mobile number)\s*([?:.,(]|$|and\b|so\b)"
    r"|\b(what|which) (phone )?number (can|should|may) we\b"
)
_PLAIN_ANSWER = re.compile(r"-?\d{1,3}|yes|no|y|n|true|false", re.IGNORECASE)


@dataclass(frozen=True)
class Candidate:
    """A variable whose answers are typed or recorded, in the words of the latest version that asks it."""

    question: Question
    contact: bool
    from_device: bool


def candidates(survey: Survey) -> list[Candidate]:
    marks = dict(ContactMark.objects.filter(variable__survey=survey).values_list("variable", "contact"))
    items = items_of(survey.versions.exclude(number=None))
    personal_ids = ids_are_contacts(survey)
    found: dict[int, Candidate] = {}
    names: dict[int, set[str]] = {pk: set() for pk in items}
    questions = Question.objects.filter(version__in=list(items)).select_related("variable")
    for question in questions.order_by("version__number", "position"):
        if not _is_free(question):
            continue
        pk, item = question.variable_id, items[question.version_id].get(question.name, {})
        plainly = (pk in found and found[pk].contact) or _asks_plainly(question, item, names[question.version_id])
        plainly = plainly or (question.name == CASE_ID and personal_ids)
        found[pk] = Candidate(question, marks.get(pk, plainly), item.get("type") in DEVICE_TYPES)
        if found[pk].contact:
            names[question.version_id].add(question.name)
    return list(found.values())


def ids_are_contacts(survey: Survey) -> bool:
    """Whether people's ids are themselves contact details, as in a frame that lists only e-mail addresses."""
    plans = Sample.objects.filter(wave__survey=survey, size__gt=0).exclude(frame=None).values_list("plan", flat=True)
    named = any(plan["id"] == plan.get(role) for plan in plans for role in CONTACT_DETAILS)
    return named or Case.objects.filter(wave__survey=survey, code__contains="@").exists()


def contact_variables(survey: Survey) -> set[int]:
    return {each.question.variable_id for each in candidates(survey) if each.contact}


@transaction.atomic
def mark_contacts(*, survey_id: int, by: User, questions: Collection[str]) -> None:
    """These questions, by name, hold contact details, and the survey's others do not."""
    survey = survey_to_edit(by, survey_id, lock=True)
    offered = candidates(survey)
    if unknown := set(questions) - {each.question.name for each in offered}:
        raise InputError("questions", f'names "{min(unknown)[:80]}", which is not a question with typed answers.')
    for each in offered:
        if (contact := each.question.name in questions) != each.contact:
            ContactMark.objects.update_or_create(variable=each.question.variable, defaults={"contact": contact})
    trail.record("contacts.marked", survey, by=by, team=survey.team_id, questions=len(questions))


def _is_free(question: Question) -> bool:
    """An import makes choices of any text that recurs, such as a panel's names."""
    own = (each for each in question.choices if "n" in each and each["label"] == str(each["code"]))
    return not question.choices or any(not _PLAIN_ANSWER.fullmatch(each["label"]) for each in own)


def _asks_plainly(question: Question, item: dict[str, Any], earlier: set[str]) -> bool:
    """`earlier` names the version's contact questions before it, which a calculation may copy."""
    if item.get("type") in DEVICE_TYPES or yes_or_no(item.get("extra", {}).get("contact", "")):
        return True
    name = " ".join(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", question.name).casefold()))
    if _APPEARANCES & set(item.get("appearance", "").split()) or _WORDING.search(question.label.casefold()):
        return True
    if question.variable.kind == Kind.NUMBER:
        return bool(_PHONE_NAME.search(name)) and not re.search(r"\b(hours|minutes|n|num|count|many|has|own)\b ", name)
    copies = earlier & set(re.findall(r"\$\{([^}]+)\}", item.get("calculation", "")))
    return bool(copies or ((_PHONE_NAME.search(name) or _NAME.search(name)) and not _OF_A_THING.search(name)))
