"""Short readings of a question, for the home page, a survey's page and a wave's."""

import re
from typing import Any

from samplestats import InputError
from samplewise.accounts.models import Team, User
from surveys.questionnaire.access import surveys_of
from surveys.questionnaire.codebook import Entry
from surveys.questionnaire.models import Kind
from surveys.trends.query import Statistic
from surveys.trends.services import Reading, Trend, read_survey
from surveys.trends.wording import Words, finding, main_level
from surveys.waves.models import Wave

_BACKGROUND = re.compile(
    r"(^|_)(sex|gender|age|region|state|county|district|town|city|educ\w*|degree|race|ethnic\w*|income|mode|consent"
    r"|strat\w*|language|area|id)(\d*$|_)",
    re.IGNORECASE,
)
_TRIED = 3


def is_background(entry: Entry) -> bool:
    """Whether its name suggests that it is there to split by, and is no news in itself."""
    return bool(_BACKGROUND.search(entry.name))


def leading_statistic(entry: Entry) -> Statistic | None:
    """What a page shows unless asked, where that is not the usual."""
    return "mean" if entry.is_bare_scale else None


def latest_findings(user: User, team: Team) -> dict[str, Any]:
    readings = [read_survey(user, survey.pk) for survey in surveys_of(user, team.pk)[:3]]
    return {"surveys": [{"survey": each.survey, "waves": each.waves, "news": _news(each)} for each in readings]}


def _news(reading: Reading) -> dict[str, str] | None:
    """From the last two waves alone, and cached, so that the home page stays quick."""
    waves = [wave for wave in reading.waves if wave.counted][-2:]
    coded = [entry for entry in reading.questions if entry.kind in (Kind.CHOICE, Kind.NUMBER)]
    for entry in sorted(coded, key=is_background)[:_TRIED]:
        if (line := headline(reading, entry, waves))["finding"]:
            return line
    return None


def headline(reading: Reading, entry: Entry, waves: list[Wave]) -> dict[str, str]:
    trend = _counted(reading, entry, waves, leading_statistic(entry))
    said = finding(trend, main_level(trend)) if trend else ""
    return {"name": reading.codebook.references[entry.variable_id], "title": entry.title, "finding": said}


def topline(reading: Reading, entry: Entry, wave: Wave) -> dict[str, Any]:
    trend = _counted(reading, entry, [wave])
    rows = [row for row in trend.estimates if row["estimate"] is not None] if trend else []
    lines = [
        {
            "label": words.level(row.get("level")),
            "share": row["estimate"] if words.shares else None,
            "value": words.value(row),
            "interval": words.interval(row),
        }
        for words in ([Words(trend)] if trend else [])
        for row in rows
    ]
    name = reading.codebook.references[entry.variable_id]
    return {"name": name, "title": entry.title, "lines": lines, "n": rows[0]["n"] if rows else 0}


def _counted(reading: Reading, entry: Entry, waves: list[Wave], statistic: Statistic | None = None) -> Trend | None:
    """None for a question with too many different answers, which must not take the page down with it."""
    try:
        return reading.trend(question=reading.codebook.references[entry.variable_id], statistic=statistic, waves=waves)
    except InputError:
        return None
