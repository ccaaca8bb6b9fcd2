"""A survey's trend. It is read as a viewer reads it, whoever asks, so that small cells are never in it."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from analysis.dashboards.sources.exhibit import Exhibit, Source, Wanted, named, still_there
from qc.trends.scorecards.periods import Period
from samplestats import InputError, Result
from samplewise.errors import Conflict
from surveys.questionnaire.codebook import Entry, codebook_of
from surveys.questionnaire.models import Survey
from surveys.trends.display import Display
from surveys.trends.figures.computing import Row
from surveys.trends.query import leading_statistic
from surveys.trends.services import Reading, Trend
from surveys.trends.wording import Words, finding, long_run, main_level
from surveys.waves.access import waves_of
from surveys.waves.models import Wave
from surveys.waves.periods import period_of

METHOD = [
    "Each figure is based on those who answered the question, in finished interviews that were not excluded, and "
    "uses its wave's weights. Standard errors are by Taylor linearization, and allow for strata, clusters and any "
    "weighting to targets. Shares have Korn–Graubard intervals and means have t intervals, all at 95%.",
    "The intervals cover sampling error alone. Non-response, coverage and the wording of a question can add more.",
]
_OF_CHANGES = "A change has a t interval, which takes in the covariance of waves that share clusters or respondents."
_ENDS = ("estimate", "lower", "upper")


def read_as_viewer(survey: Survey) -> Reading:
    waves = waves_of(survey)
    return Reading(survey, codebook_of(survey), waves, editor=False)


def source(team_id: int, wanted: Wanted) -> Source:
    """Questions are kept by their variables and answers with their labels, so renaming or recoding changes nothing."""
    reading = read_as_viewer(Survey.objects.get(pk=named(Survey.objects.all(), team_id, wanted.survey, "survey")))
    statistic = wanted.statistic or leading_statistic(reading.codebook.find(wanted.question, "question"))
    try:
        query = reading.query(question=wanted.question, statistic=statistic, by=wanted.by, where=wanted.where)
    except PermissionDenied:
        raise InputError(None, "Free text and dates are single respondents' words, and cannot be pinned.") from None
    return {
        "survey": reading.survey.pk,
        "question": _kept(query.question, filter(None, [wanted.answer])),
        "by": query.by and _kept(query.by, []),
        "where": [_kept(entry, codes) for entry, codes in query.where],
        "statistic": query.statistic,
        "without_dont_know": wanted.without_dont_know,
    }


def _kept(entry: Entry, codes: Iterable[str]) -> dict[str, Any]:
    chosen = sorted(set(codes))
    labels = {code: label for code, label in entry.labels.items() if chosen and entry.is_worded(code)}
    return {"variable": entry.variable_id, "codes": chosen, "labels": labels}


def _found(reading: Reading, kept: dict[str, Any]) -> tuple[Entry, list[str]]:
    entry = next((each for each in reading.codebook if each.variable_id == kept["variable"]), None)
    if entry is None:
        raise Conflict("A question behind this is no longer in the survey.")
    moved = entry.moved_since(kept["labels"])
    return entry, [moved.get(code, code) for code in kept["codes"]]


def exhibit(team_id: int, source: Source, period: Period) -> Exhibit:
    reading = read_as_viewer(still_there(Survey.objects.all(), team_id, source["survey"], "survey"))
    entry, answers = _found(reading, source["question"])
    filters = [_found(reading, each) for each in source["where"]]
    asked: dict[str, Any] = {
        "question": reading.name_of(entry),
        "statistic": source["statistic"],
        "by": reading.name_of(_found(reading, source["by"])[0]) if source["by"] else "",
        "where": [f"{reading.name_of(each)}:{code}" for each, codes in filters for code in codes],
    }
    waves = [wave for wave in reading.waves if _within(wave, period)]
    try:
        trend = reading.trend(waves=waves, without_dont_know=source["without_dont_know"], **asked)
    except (InputError, PermissionDenied):  # Their words may quote an answer.
        raise Conflict("This split or filter no longer fits the survey's questions. Pin the trend again.") from None
    level = main_level(trend, next(iter(answers), ""))
    asked |= {"answer": level, "without_dont_know": "on" if source["without_dont_know"] else ""}
    page = reverse("surveys:trend", args=[reading.survey.pk], query={k: v for k, v in asked.items() if v})
    has_rare = any(_is_rare(reading, each, code) for each, codes in filters for code in codes)
    return Exhibit(
        title=entry.title,
        about=" · ".join([reading.survey.name, *_selection(reading, trend, source["without_dont_know"])]),
        result=_result(Display(trend, level, reading.annotations(entry)), period),
        method=[*METHOD, _OF_CHANGES],
        page=reading.survey.get_absolute_url() if has_rare else page,
    )


def _within(wave: Wave, period: Period) -> bool:
    dates = period_of(wave)
    return dates is None or (dates[0] < period.end and dates[1] >= period.first)


def _is_rare(reading: Reading, entry: Entry, code: str) -> bool:
    """Such an answer may be one respondent's own words, so neither a caption nor an address may name it."""
    return code in entry.choices and not reading.may_offer(entry, code)


def _selection(reading: Reading, trend: Trend, without_dont_know: bool) -> list[str]:
    def answer(entry: Entry, code: str) -> str:
        return "a rare answer" if _is_rare(reading, entry, code) else entry.label_of(code)

    words = [f"by {trend.query.by.title}"] if trend.query.by else []
    for entry, codes in trend.query.where:
        words.append(f"only {entry.title}: {' or '.join(answer(entry, code) for code in codes)}")
    words += ["without “don’t know”"] if without_dont_know else []
    if trend.estimates:
        last = trend.estimates[-1]["wave"]
        sizes = {row.get("group"): row["n"] for row in trend.estimates if row["wave"] == last}.values()
        span = f"{min(sizes):,}" + f" to {max(sizes):,} a group" * (min(sizes) < max(sizes))
        wave = trend.waves[last]
        words += [f"n = {span} in {wave.name}", *["provisional"] * wave.provisional, *["opt-in"] * wave.opt_in]
    return words


def _result(display: Display, period: Period) -> Result:
    trend, level, words = display.trend, display.level, display.words
    if not (said := finding(trend, level)):
        none = "Too few have answered to show a figure" if trend.waves else "No wave was held"
        return Result(summary=f"{none} {period.words}.", notes=trend.notes)
    undated = [wave.name for wave in trend.waves if period.name != "all" and period_of(wave) is None]
    notes = [f"These waves have no dates, so every period includes them: {', '.join(undated)}."] if undated else []
    notes += [
        f"The {each.what} changed after {words.wave(each.before)}, so no change is tested across that."
        for each in trend.breaks
        if not each.declared
    ]
    tables = {
        "estimates": _table(words, trend.estimates, ["wave"], [*_ENDS, "n"]),
        "changes": _table(words, trend.changes, ["wave_from", "wave_to"], [*_ENDS, "p_value"]),
    }
    labels = {"estimates": "Wave by wave", "changes": "Changes between waves", "wave_from": "From", "wave_to": "To"}
    return Result(
        summary=" ".join(filter(None, [said, long_run(trend, level), *trend.doubts[-1:]])),
        tables=tables,
        notes=[*trend.notes, *notes],
        draw=lambda: {"trend": display.chart()},
        labels=labels | {"estimates.estimate": "Share" if words.shares else "Mean", "changes.estimate": "Change"},
        percent=[f"{table}.{column}" for table in tables for column in _ENDS] if words.shares else [],
    )


def _table(words: Words, rows: list[Row], waves: list[str], figures: list[str]) -> pd.DataFrame:
    """The latest wave first."""
    return pd.DataFrame(
        {column: words.wave(row[column]) for column in waves}
        | ({"group": words.group(row["group"])} if words.trend.query.by else {})
        | ({"answer": words.level(row["level"])} if words.shares else {})
        | {column: row[column] for column in figures}
        for row in sorted(rows, key=lambda row: -row[waves[-1]])
    )
