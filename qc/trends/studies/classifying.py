"""The page that classifies an item, one measurement at a time. They ride in the address, so Back takes one back."""

from django.http import HttpResponse
from django.shortcuts import redirect, render

from qc.trends.studies.access import study_to_read
from qc.trends.studies.services import trained_classifier
from samplestats import InputError
from samplestats.core import kinds
from samplestats.core.columns import level_text
from samplestats.core.kinds import LevelValue
from samplestats.quality.classifier.one_item import classify_item
from samplestats.quality.classifier.trained import Learnt
from samplewise.accounts.current import PageRequest
from samplewise.methods.controls.base import Typed
from samplewise.methods.controls.single import Number


def next_measurement(request: PageRequest, study_id: int) -> HttpResponse:
    study = study_to_read(request.user, study_id)
    if study.classifier is None:
        return redirect(study)
    trained, entries = trained_classifier(study), request.GET.getlist("value")
    observation: dict[str, LevelValue] = {}
    context: dict[str, object] = {"study": study}
    for feature, entry in zip(trained.features, entries, strict=False):
        try:
            observation[feature.name] = _read(feature, entry)
        except InputError as error:
            context |= {"error": error.problem, "entry": entry}
            break
    result = classify_item(trained, observation)
    used = result.values["n"]
    if result.values["next_column"]:
        feature = trained.features[used]
        context |= {"feature": feature.name, "categories": [level_text(each) for each in feature.categories or ()]}
    steps = list(zip(observation, entries[:used], strict=False))
    return render(request, "qc/trends/classify.html", context | {"result": result, "steps": steps})


def _read(feature: Learnt, entry: str) -> LevelValue:
    value: LevelValue | None = entry if feature.categories else Number(kinds.Number("It")).read(Typed([entry]))
    if value is None or value == "":
        raise InputError(None, "is needed.")
    feature.weigh_entry(value)
    return value
