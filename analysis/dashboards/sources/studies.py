"""A control chart or another quality study, as it was last worked out."""

from dataclasses import replace

from analysis.dashboards.sources.exhibit import Exhibit, Source, Wanted, named, still_there
from analysis.dashboards.sources.methods import as_of, method_in_words, settings_of
from qc.trends.models import Study
from qc.trends.scorecards.periods import Period
from qc.trends.studies.access import with_summary
from qc.trends.studies.dated import dated_by, within
from qc.trends.studies.running import method_of
from samplestats import Result
from samplewise.errors import Conflict


def source(team_id: int, wanted: Wanted) -> Source:
    return {"study": named(Study.objects.all(), team_id, wanted.study, "study")}


def exhibit(team_id: int, source: Source, period: Period) -> Exhibit:
    studies = Study.objects.select_related("characteristic__part", "supplier", "job")
    study = still_there(studies, team_id, source["study"], "study")
    if (result := study.result()) is None or study.updated_at is None:
        raise Conflict("This has not been worked out yet.")
    result, span, unfiltered = _for_period(study, result, period)
    if study.job and not study.job.done:
        why = "An update is under way" if study.job.active else "The latest update did not work"
        result = replace(result, notes=[f"{why}, so this is the result from before it.", *result.notes])
    logged = [f"{study.characteristic} of {study.characteristic.part}"] if study.characteristic else []
    logged += [f"from {study.supplier}"] if study.supplier else []
    about = [study.get_method_display(), " ".join(logged), span, as_of(study.updated_at, unfiltered=unfiltered)]
    return Exhibit(
        title=study.name,
        about=" · ".join(filter(None, about)),
        result=result,
        method=method_in_words(study.method),
        page=study.get_absolute_url(),
        settings=settings_of(study.method, study.params),
        unfiltered=unfiltered,
    )


def _for_period(study: Study, result: Result, period: Period) -> tuple[Result, str, str]:
    """With the time that it covers, or else the reason why the period does not narrow it."""
    is_chart = study.method == Study.Method.CHART
    params = {name: each.default for name, each in method_of(study).parameters.items()} | study.params
    if period.name != "all" and (column := dated_by(result)):
        span = f"points {period.words}" + (f", by “{column}”" if study.upload else "")
        return within(result, period, params), span, ""
    why = "This chart's points have no dates." if is_chart else "This study is one result for all its data."
    return with_summary(study, result), "", "" if period.name == "all" else why
