from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from samplewise.accounts.current import PageRequest
from samplewise.accounts.roles import EDITORS
from samplewise.ui.forms import errors_on, posted
from surveys.fieldwork.samples.forms import CarryOverForm, FrameForm, PlanForm
from surveys.fieldwork.samples.panels import attrition, carry_over
from surveys.fieldwork.samples.plan import ROLES
from surveys.fieldwork.samples.services import frame_to_use, start_drawing, upload_frame
from surveys.waves.access import wave_for


def sample(request: PageRequest, wave_id: int) -> HttpResponse:
    wave, form = wave_for(request.user, wave_id, EDITORS), FrameForm(posted(request), request.FILES or None)
    if form.is_valid():
        with errors_on(form):
            frame = upload_frame(wave_id=wave_id, by=request.user, options={}, **form.cleaned_data)
            return redirect(reverse("fieldwork:draw", args=[wave_id, frame.pk], query=request.GET))
    samples = list(wave.samples.select_related("job", "frame__upload", "earlier", "by").order_by("pk"))
    pending = samples[-1] if samples and not samples[-1].size else None
    context = {
        "wave": wave,
        "form": form,
        "samples": [each for each in samples if each.size],
        "pending": pending,
        "cases": wave.cases.exclude(selection=None).count(),
        "frames": wave.survey.frames.select_related("upload").order_by("-pk")[:20],
        "has_earlier": wave.survey.waves.visible().filter(pk__lt=wave.pk, counted__gt=0, cases__isnull=False).exists(),
        "attrition": attrition(wave),
    }
    if pending and (job := pending.job):
        label = ROLES.get(job.problem_field, [getattr(PlanForm.base_fields.get(job.problem_field), "label", "")])[0]
        context["error"] = f"{label} {job.problem}".strip()
    return render(request, "surveys/fieldwork/sample.html", context)


def draw(request: PageRequest, wave_id: int, frame_id: int) -> HttpResponse:
    wave, frame = wave_for(request.user, wave_id, EDITORS), frame_to_use(request.user, frame_id)
    if frame.survey_id != wave.survey_id:
        raise Http404
    form = PlanForm(posted(request), frame=frame)
    form.initial["n"] = request.GET.get("n")
    if drawn := frame.samples.filter(size__gt=0).order_by("pk").last():
        form.initial.update({name: drawn.plan[name] for name in (*ROLES, "per_cluster") if name in drawn.plan})
    if (last := wave.samples.filter(frame=frame).order_by("pk").last()) and not last.size:
        form.initial |= last.plan | {"sizes": [f"{name}: {size}" for name, size in last.plan["sizes"].items()]}
    if form.is_valid():
        with errors_on(form):
            return redirect(start_drawing(wave_id=wave_id, by=request.user, frame_id=frame_id, plan=form.plan))
    return render(request, "surveys/fieldwork/draw.html", {"wave": wave, "frame": frame, "form": form})


def panel(request: PageRequest, wave_id: int) -> HttpResponse:
    wave = wave_for(request.user, wave_id, EDITORS)
    form = CarryOverForm(posted(request), wave=wave)
    if form.is_valid():
        with errors_on(form):
            carried = carry_over(wave_id=wave_id, by=request.user, **form.cleaned_data)
            messages.success(request, f"{carried.size:,} were carried over. Draw from a frame to top them up.")
            return redirect(carried)
    return render(request, "surveys/fieldwork/carry_over.html", {"wave": wave, "form": form})
