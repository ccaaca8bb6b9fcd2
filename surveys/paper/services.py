from collections.abc import Mapping
from datetime import date
from uuid import uuid4

from django.db import transaction
from django.utils import timezone

from samplestats import InputError
from samplewise.accounts.models import User
from samplewise.accounts.roles import COLLECTORS
from samplewise.audit import trail
from samplewise.errors import Conflict
from surveys import logic
from surveys.interviews.corrections import correct_response, day_of
from surveys.interviews.services import PAPER, checked_answers, start_interview, submit_response
from surveys.logic.reading import plain_digits
from surveys.paper.access import paper_to_settle, second_entry_to_use
from surveys.paper.differences import Difference, differences
from surveys.paper.models import PaperForm, SecondEntry
from surveys.questionnaire.engine import form_of
from surveys.waves.access import wave_for


@transaction.atomic
def start_first_entry(*, wave_id: int, by: User, number: str, interviewed_on: date | None) -> PaperForm:
    """The typist's own unfinished entry of this number is taken up again."""
    wave, number = wave_for(by, wave_id, COLLECTORS, lock=True), _plain(number)
    if paper := PaperForm.objects.filter(wave=wave, number=number).first():
        if paper.response.complete or paper.response.by_id != by.pk:
            raise InputError("number", "has been entered before. Check it, or make this a second entry.")
        return paper
    response = start_interview(wave_id=wave_id, by=by, key=uuid4(), mode=PAPER, interviewed_on=interviewed_on)
    return PaperForm.objects.create(wave=wave, number=number, response=response)


@transaction.atomic
def submit_first_entry(
    *, wave_id: int, by: User, number: str, answers: Mapping[str, object], interviewed_on: date | None = None
) -> PaperForm:
    """Safe to repeat: the form's number serves as its key."""
    wave, number = wave_for(by, wave_id, COLLECTORS, lock=True), _plain(number)
    paper = PaperForm.objects.filter(wave=wave, number=number).first()
    key = (paper and paper.response.key) or uuid4()
    try:
        response, _ = submit_response(
            wave_id=wave_id, by=by, key=key, answers=answers, mode=PAPER, interviewed_on=interviewed_on
        )
    except Conflict:
        if paper:
            raise Conflict(f"{paper} has been entered with other answers. Send this as its second entry.") from None
        raise
    return paper or PaperForm.objects.create(wave=wave, number=number, response=response)


@transaction.atomic
def start_second_entry(*, wave_id: int, by: User, number: str) -> SecondEntry:
    """The typist's own second entry of this number is given again."""
    wave = wave_for(by, wave_id, COLLECTORS, lock=True)
    paper = PaperForm.objects.filter(wave=wave, number=_plain(number)).first()
    if not (paper and paper.response.complete):
        raise InputError("number", "has no finished first entry in this wave. Check it.")
    if entry := SecondEntry.objects.filter(paper=paper).first():
        if entry.by_id != by.pk:
            raise InputError("number", f"already has a second entry, by {entry.by}.")
        return entry
    form, first = form_of(paper.response.version_id), paper.response.current_revision().answers
    # What was drawn by chance or preloaded is carried over, so that both entries follow one routing.
    unseen = [node for node in form.nodes if node.key in first and not node.shown and node.kind != "repeat"]
    given = {node.key: first[node.key] for node in unseen if not node.calculation or node.calculation.drawn}
    interview = logic.Interview.start(form, now=timezone.localtime(), today=day_of(paper.response), given=given)
    return SecondEntry.objects.create(paper=paper, by=by, state=interview.state)


@transaction.atomic
def submit_second_entry(*, wave_id: int, by: User, number: str, answers: Mapping[str, object]) -> PaperForm:
    """Safe to repeat."""
    entry = start_second_entry(wave_id=wave_id, by=by, number=number)
    response = entry.paper.response
    checked = checked_answers(form_of(response.version_id), answers, day_of(response))
    if entry.status == SecondEntry.Status.TYPING:
        compare(entry, checked.answers)
    elif entry.answers != checked.answers:
        raise Conflict(f"{entry.paper} already has a second entry with other answers.")
    return entry.paper


def compare(entry: SecondEntry, answers: logic.Answers) -> None:
    """Finish a second entry. The caller holds its lock."""
    entry.answers, entry.state = answers, {}
    entry.status = SecondEntry.Status.DIFFERS if differences_of(entry) else SecondEntry.Status.AGREED
    entry.save()
    paper = entry.paper
    trail.record("paper.entered_again", paper, by=entry.by, team=paper.wave.survey.team_id, outcome=entry.status)


def differences_of(entry: SecondEntry) -> list[Difference]:
    response = entry.paper.response
    return list(differences(form_of(response.version_id), response.current_revision().answers, entry.answers))


def unsettled(paper: PaperForm) -> list[Difference]:
    entry = SecondEntry.objects.filter(paper=paper, status=SecondEntry.Status.DIFFERS).first()
    return differences_of(entry) if entry else []


@transaction.atomic
def settle(*, paper_id: int, by: User, right: Mapping[str, str], revision: int | None = None) -> PaperForm:
    """`right` says for each difference's path whether the `first` or the `second` entry matches the paper."""
    paper = paper_to_settle(by, paper_id, lock=True)
    entry = SecondEntry.objects.filter(paper=paper, status=SecondEntry.Status.DIFFERS).first()
    if not entry:
        raise Conflict(f"{paper} has no differences to settle.")
    found = differences_of(entry)
    if undecided := [each.path for each in found if right.get(each.path) not in ("first", "second")]:
        raise InputError("right", f"must say first or second for {', '.join(undecided[:20])}.")
    if changes := {each.path: each.second for each in found if right[each.path] == "second"}:
        reason = f"Double entry of {paper} settled"
        correct_response(response_id=paper.response_id, by=by, changes=changes, reason=reason, revision=revision)
    entry.status = SecondEntry.Status.SETTLED
    entry.save(update_fields=["status"])
    trail.record("paper.settled", paper, by=by, team=paper.wave.survey.team_id, found=len(found), changed=len(changes))
    return paper


@transaction.atomic
def discard_second_entry(*, entry_id: int, by: User) -> PaperForm:
    entry = second_entry_to_use(by, entry_id)
    if not SecondEntry.objects.filter(pk=entry.pk, status=SecondEntry.Status.TYPING).delete()[0]:
        raise Conflict("This entry is finished, so it cannot be discarded.")
    return entry.paper


def _plain(number: str) -> str:
    """Two typists may differ in capitals, digits and leading zeros."""
    text = " ".join(plain_digits(number).upper().split())[:50]
    return (text.lstrip("0") or "0") if text.isdecimal() else text
