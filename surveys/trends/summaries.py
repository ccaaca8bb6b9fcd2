"""Short readings of a survey, for the home page and the survey's own."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from samplewise.accounts.models import Team, User
from surveys.questionnaire.access import surveys_of
from surveys.questionnaire.codebook import Entry
from surveys.questionnaire.models import Kind
from surveys.trends.charts import answer_chart
from surveys.trends.movements import Movement, finished_waves, what_changed
from surveys.trends.query import CODED, leading_statistic
from surveys.trends.services import Reading, read_survey
from surveys.trends.wording import finding, main_level

_BACKGROUND = re.compile(
    r"(^|_)(sex|gender|age|region|state|county|district|town|city|educ\w*|degree|race|ethnic\w*|income|mode|consent"
    r"|strat\w*|language|area|id)(\d*$|_)",
    re.IGNORECASE,
)
_TRIED, _DRAWN = 3, 8


def is_background(entry: Entry) -> bool:
    """Whether its name suggests that it is there to split by, and is no news in itself."""
    return bool(_BACKGROUND.search(entry.name))


def latest_findings(user: User, team: Team) -> dict[str, Any]:
    """The newest survey in which something moved leads. All of it is cached, so that the home page stays quick."""
    readings = [read_survey(user, survey.pk) for survey in surveys_of(user, team.pk)[:3]]
    lead = None
    for reading in readings:
        if (changes := what_changed(reading)) and changes.real:
            (chart,) = movement_charts(reading, changes.real[:1])
            lead = {"survey": reading.survey, "changes": changes, "chart": chart}
            readings.remove(reading)
            break
    return {"lead": lead, "surveys": [{"survey": r.survey, "waves": r.waves, "news": _news(r)} for r in readings]}


def movement_charts(reading: Reading, movements: Sequence[Movement]) -> list[dict[str, Any] | None]:
    """The answers that moved between the same two waves, over the last few finished waves up to the change."""
    if not movements:
        return []
    waves, compared = finished_waves(reading), movements[0].trend.waves
    waves = waves[: waves.index(compared[-1]) + 1]
    waves = waves[min(max(len(waves) - _DRAWN, 0), waves.index(compared[0])) :]
    trends = reading.trends([replace(each.trend.query, compare=None) for each in movements], waves)
    return [
        answer_chart(trend, each.change.get("level"), reading.annotations(trend.query.question)) if trend else None
        for each, trend in zip(movements, trends, strict=True)
    ]


def _news(reading: Reading) -> dict[str, str] | None:
    coded = [entry for entry in reading.questions if entry.kind in (Kind.CHOICE, Kind.NUMBER)]
    lines = headlines(reading, sorted(coded, key=is_background)[:_TRIED])
    return next((line for line in lines if line["finding"]), None)


def headlines(reading: Reading, entries: Sequence[Entry]) -> list[dict[str, str]]:
    """From the last two waves alone."""
    waves = [wave for wave in reading.waves if wave.counted][-2:]
    coded = [entry for entry in entries if entry.kind in CODED]
    queries = [reading.query(question=reading.name_of(each), statistic=leading_statistic(each)) for each in coded]
    said = {t.query.question.variable_id: finding(t, main_level(t)) for t in reading.trends(queries, waves) if t}
    return [{"name": reading.name_of(e), "title": e.title, "finding": said.get(e.variable_id, "")} for e in entries]
