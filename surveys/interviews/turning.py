"""Takes a posted page into an interview, without losing what another tab has saved meanwhile."""

from collections.abc import Iterable

from django.http import HttpRequest, QueryDict

from surveys import logic
from surveys.interviews.posted import SEEN, Keep, answers_in, files_in, fingerprint
from surveys.interviews.words import Words


def turn(interview: logic.Interview, request: HttpRequest, words: Words, keep: Keep, *, on_paper: bool) -> bool:
    """Do what the button says on the interview's current page. False if the page must be shown again."""
    action, _, subject = request.POST.get("do", "next").partition(":")
    page = interview.page()
    if action == "add":
        _add_row(interview, page, request.POST)
    elif action == "delete":
        interview.delete_row(subject)
    else:
        names, refusals = files_in(request, page.fields, keep)
        typed = answers_in(request.POST) | names
        disputed = _merge(interview.form, page.fields, typed, request.POST)
        if action in ("next", "waive") and not (disputed or refusals):
            return interview.waive(typed) if action == "waive" and on_paper else interview.submit(typed)
        # Leaving a page keeps its good answers, and is never refused for one that is still to come.
        interview.save(typed)
        for field in page.fields:
            if field.path in refusals:
                interview.refuse(field, typed.get(field.path, ""), refusals[field.path])
            elif field.path in disputed:
                interview.refuse(field, disputed[field.path], words["disputed"].format(_saved_in_words(field)))
        if disputed or refusals or action == "refresh":
            return False
        if action == "back":
            interview.back()
        elif action == "language":
            interview.set_language(subject)
    return True


def _add_row(interview: logic.Interview, page: logic.Page, posted: QueryDict) -> None:
    """After a double tap, the second opens the row that the first added."""
    drawn = posted.get("rows", "")
    if drawn.isdecimal() and len(drawn) < 9 and len(page.rows) > int(drawn):
        interview.go_to(page.rows[-1].path)
    else:
        interview.add_row()


def _merge(form: logic.Form, fields: Iterable[logic.Field], typed: dict[str, str], posted: QueryDict) -> dict[str, str]:
    """Puts in `typed` each answer saved since the page was drawn. Gives those that this tab has changed as well."""
    disputed = {}
    for field in fields:
        seen, now = posted.get(SEEN + field.path), fingerprint(field, field.saved)
        if field.read_only or seen == now or (seen is None and field.path in typed):
            continue
        mine = typed.get(field.path, "")
        if seen and fingerprint(field, logic.as_saved(form.by_key[field.name], mine)) not in (seen, now):
            disputed[field.path] = mine
        typed[field.path] = field.saved
    return disputed


def _saved_in_words(field: logic.Field) -> str:
    labels = {offer.code: offer.label for offer in field.choices}
    return ", ".join(labels.get(code, code) for code in field.saved.split()) if labels else field.saved
