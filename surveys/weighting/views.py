from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from samplestats import InputError
from samplewise.accounts.current import PageRequest
from samplewise.accounts.roles import EDITORS
from samplewise.tables import EXTENSIONS
from samplewise.ui.forms import errors_on, posted
from surveys.questionnaire.codebook import Codebook, codebook_of
from surveys.waves.access import wave_for
from surveys.waves.designs import design_of
from surveys.weighting.applying import weighting_of
from surveys.weighting.checking import can_weight
from surveys.weighting.files import read_targets
from surveys.weighting.grid import Grid, new_grid, posted_grids, stored_grids, targets_in, uploaded_grids
from surveys.weighting.services import outcome_of, rows_to_weigh, set_targets


class TargetsForm(forms.Form):
    low = forms.FloatField(
        label="Smallest adjustment", required=False, min_value=0, max_value=1, help_text="Such as 0.3."
    )
    high = forms.FloatField(label="Largest adjustment", required=False, min_value=1, help_text="Such as 3.")
    all_waves = forms.BooleanField(label="Use them for all waves of this survey, later ones included", required=False)
    file = forms.FileField(
        label="Or upload targets",
        required=False,
        help_text="Three columns: question, answer and target.",
        widget=forms.FileInput({"accept": ",".join(EXTENSIONS)}),
    )

    @property
    def bounds(self) -> list[float] | None:
        low, high = self.cleaned_data["low"], self.cleaned_data["high"]
        return [low or 0, high or 1000] if low or high else None


def weighting(request: PageRequest, wave_id: int) -> HttpResponse:
    wave = wave_for(request.user, wave_id, EDITORS)
    codebook, outcome, stored = codebook_of(wave.survey), outcome_of(wave), weighting_of(wave)
    initial = dict(zip(("low", "high"), outcome.scheme.bounds or [], strict=False))
    form = TargetsForm(
        posted(request), request.FILES or None, initial=initial | {"all_waves": not (stored and stored.wave_id)}
    )
    grids = posted_grids(codebook, request.POST) if form.is_bound else stored_grids(codebook, outcome.scheme)
    if form.is_valid():
        with errors_on(form):
            grids = _edited(request, form, codebook, grids)
            if not (request.POST.keys() & {"edit", "remove"} or request.POST.get("add")):
                targets, merges = targets_in(grids)
                scope = {"bounds": form.bounds, "all_waves": form.cleaned_data["all_waves"]}
                set_targets(wave_id=wave_id, by=request.user, targets=targets, merges=merges, **scope)
                messages.success(request, "The targets are saved." if targets else "The weighting is taken off.")
                return redirect("surveys:weighting", wave_id)
    table = rows_to_weigh(wave, [grid.entry.variable_id for grid in grids])
    for grid in grids:
        grid.fill(table)
    taken, result = {grid.name for grid in grids}, None if form.is_bound else outcome.result
    margins = result.tables["margins"].to_dict("records") if result else []
    worded = {entry.variable_id: entry.title for entry in codebook}
    titles = {margin.name: worded.get(margin.variable, margin.name) for margin in outcome.scheme.margins}
    context = {
        "wave": wave,
        "design": design_of(wave),
        "outcome": outcome,
        "result": result,
        "margins": [row | {"title": titles[row["column"]]} for row in margins],
        "form": form,
        "grids": grids,
        "offered": [
            (name, entry.title)
            for entry in filter(can_weight, codebook)
            if (name := codebook.references[entry.variable_id]) not in taken
        ],
    }
    return render(request, "surveys/weighting.html", context)


def _edited(request: PageRequest, form: TargetsForm, codebook: Codebook, grids: list[Grid]) -> list[Grid]:
    """The grids with what the request adds or removes."""
    if removed := request.POST.get("remove"):
        return [grid for grid in grids if grid.name != removed]
    if file := form.cleaned_data["file"]:
        added = uploaded_grids(codebook, read_targets(file, {}))
    elif name := request.POST.get("add"):
        added = [new_grid(codebook, name)]
    elif "edit" in request.POST:
        raise InputError(None, "Choose a question to add, or a file to read.")
    else:
        return grids
    return [*(grid for grid in grids if grid.name not in {each.name for each in added}), *added]
