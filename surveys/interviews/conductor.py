"""Leads a person through a questionnaire a page at a time, wherever their answers are kept."""

import time
from abc import ABC, abstractmethod
from typing import Any, ClassVar, Generic, TypeVar
from urllib.parse import urlencode

from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.cache import add_never_cache_headers

from surveys import logic
from surveys.attachments.services import attach, storable_name
from surveys.interviews.controls import controls_on
from surveys.interviews.markup import markup
from surveys.interviews.media import Gallery
from surveys.interviews.models import Progress, Response, Sitting
from surveys.interviews.posted import device_time_in
from surveys.interviews.services import PAPER, finish_interview
from surveys.interviews.statements import progress_of
from surveys.interviews.turning import turn
from surveys.interviews.words import words_for
from surveys.logic.translations import title_in
from surveys.questionnaire.engine import form_of

S = TypeVar("S", bound=Sitting)


def language_of(form: logic.Form, name: str) -> logic.Language:
    """By its name or code, or else the default."""
    return next((each for each in form.languages if name and name in (each.name, each.code)), form.languages[0])


def in_language(form: logic.Form, name: str) -> dict[str, Any]:
    language = language_of(form, name)
    title = title_in(form.questionnaire, language)
    return {"languages": form.languages, "language": language, "words": words_for(language), "translated_title": title}


def sheet_of(interview: logic.Interview, version_id: int) -> dict[str, Any]:
    """What `surveys/interviews/sheet.html` needs to draw the interview's page. It needs no stored response."""
    page, spoken = interview.page(), in_language(interview.form, interview.state["language"])
    controls = controls_on(page, spoken["words"], gallery := Gallery(version_id))
    inputs = [control for control in controls if control.takes_input]
    return spoken | {
        "page": page,
        "controls": controls,
        "focus": next((control for control in inputs if control.field.error), inputs[0] if inputs else None),
        "title": markup(page.title),
        "hint": markup(page.hint),
        "page_media": gallery.addresses(page.media),
        "trail": [markup(each) for each in page.trail],
        "drawn_at": f"{time.time():.2f}",
    }


class Conductor(ABC, Generic[S]):
    """Make one for each request, once access has been checked, and return its `reply()`."""

    template: ClassVar[str] = "surveys/interviews/entry.html"
    on_paper = False
    """A typist cannot ask again, so they may enter an answer that breaks a rule."""

    def __init__(self, request: HttpRequest, version_id: int) -> None:
        self.request, self.version_id, self.form = request, version_id, form_of(version_id)

    @abstractmethod
    def sitting(self, *, lock: bool = False) -> S | None:
        """None once it is finished."""

    @abstractmethod
    def finish(self) -> logic.Interview | None:
        """If an answer breaks a rule, the interview at that page. Safe to repeat."""

    @abstractmethod
    def context(self) -> dict[str, Any]:
        """What the template shows around the questions."""

    @abstractmethod
    def ended(self) -> HttpResponse: ...

    @abstractmethod
    def paused(self) -> HttpResponse: ...

    def keep(self, upload: UploadedFile) -> str:
        """Where there is no response to hold a file, only its name is kept."""
        return storable_name(upload.name or "")

    def save(self, sitting: S, interview: logic.Interview) -> None:
        sitting.save()

    def reply(self) -> HttpResponse:
        if self.request.method != "POST":
            reply = self._show()
        elif self.request.POST.get("do") == "finish":
            reply = self._draw(refused) if (refused := self.finish()) else self.ended()
        else:
            reply = self._turn()
        add_never_cache_headers(reply)
        return reply

    def _show(self) -> HttpResponse:
        """The page that the address names, so that the browser's Back goes a page back."""
        if not (sitting := self.sitting()):
            return self.ended()
        interview = logic.Interview(self.form, sitting.state)
        if "page" in self.request.GET:
            interview.go_to(self.request.GET["page"])
        return self._draw(interview)

    def _turn(self) -> HttpResponse:
        posted = self.request.POST
        # The lock makes two tabs take turns, so each adds to what the other has saved.
        with transaction.atomic():
            sitting = self.sitting(lock=True)
            name = sitting.state["language"] if sitting else posted.get("language", "")
            words = words_for(language_of(self.form, name))
            if not sitting:
                messages.warning(self.request, words["late"])
                return redirect(self.request.path)
            interview = logic.Interview(self.form, sitting.state)
            if found := interview.go_to(posted.get("page", "")):
                self._time(sitting, interview.state["page"])
            else:
                messages.warning(self.request, words["gone"])
            stays = found and not turn(interview, self.request, words, self.keep, on_paper=self.on_paper)
            self.save(sitting, interview)
        if stays:
            return self._draw(interview, revealed=posted.get("do", "next") == "next" and not interview.errors)
        if posted.get("do") == "pause":
            return self.paused()
        return redirect(f"{self.request.path}?{urlencode({'page': interview.state['page']})}")

    def _time(self, sitting: S, page: str) -> None:
        """From when the page was drawn, so that a break between visits is left out."""
        drawn, since = self.request.POST.get("drawn_at", ""), sitting.saved_at.timestamp()
        since = max(since, float(drawn)) if drawn.replace(".", "", 1).isdecimal() else since
        sitting.timings[page] = round(sitting.timings.get(page, 0) + max(time.time() - since, 0), 2)

    def _draw(self, interview: logic.Interview, *, revealed: bool = False) -> HttpResponse:
        waivable = self.on_paper and any(error.waivable for error in interview.errors.values())
        context = sheet_of(interview, self.version_id) | self.context() | {"revealed": revealed, "waivable": waivable}
        return render(self.request, self.template, context)


class ResponseConductor(Conductor[Progress]):
    """Of an interview that becomes a response."""

    def __init__(self, request: HttpRequest, response: Response) -> None:
        super().__init__(request, response.version_id)
        self.response, self.on_paper = response, response.mode == PAPER

    def sitting(self, *, lock: bool = False) -> Progress | None:
        return None if self.response.complete else progress_of(self.response.pk, lock=lock)

    def finish(self) -> logic.Interview | None:
        return finish_interview(self.response, device_time=device_time_in(self.request.POST))

    def keep(self, upload: UploadedFile) -> str:
        return attach(self.response, upload).name
