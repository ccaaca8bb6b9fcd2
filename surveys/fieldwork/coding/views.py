from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render

from samplewise.accounts.current import PageRequest
from samplewise.accounts.roles import EDITORS
from samplewise.ui.forms import errors_on, posted
from samplewise.ui.paging import search_words
from surveys.fieldwork.coding import services
from surveys.waves.access import wave_for


def coding(request: PageRequest, wave_id: int) -> HttpResponse:
    wave, form = wave_for(request.user, wave_id, EDITORS), forms.Form(posted(request))
    questions = services.open_questions(wave.survey)
    context: dict[str, object] = {"wave": wave, "questions": questions, "form": form}
    if not questions:
        return render(request, "surveys/fieldwork/coding.html", context)
    entry = services.open_question(wave.survey, request.GET.get("question") or questions[0].name)
    rows = zip(*(request.POST.getlist(name) for name in ("text", "was", "category")), strict=False)
    # Only what was changed is saved, so that two people can code the same page.
    typed = {text: label.replace("\0", "") for text, was, label in rows if label != was}
    if form.is_valid():
        with errors_on(form):
            services.code_answers(wave_id=wave_id, by=request.user, question=entry.name, codes=typed)
            messages.success(request, "The categories are saved.")
            return redirect(request.get_full_path())
    found, words = services.wordings(wave, entry), [word.casefold() for word in search_words(request)]
    listed = [
        (each, typed.get(each.text, each.category)) for each in found if all(w in each.text.casefold() for w in words)
    ]
    context |= {
        "question": entry,
        "frame": services.frame_of(entry),
        "answers": sum(each.responses for each in found),
        "coded": sum(each.responses for each in found if each.category),
        "page": Paginator(listed, 30).get_page(request.GET.get("page")),
    }
    return render(request, "surveys/fieldwork/coding.html", context)
