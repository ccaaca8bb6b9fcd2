"""Telling from names and words alone that a column says which lifetimes have not ended, in English or German."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

MOST_STATES = 12

_LIFETIME = re.compile(
    r"\b(h|hrs?|hours?|min|mins|minutes?|seconds|days|weeks|months|years|cycles|km|miles|mileage|revolutions|t|ttf|tbf"
    r"|(life|run|up|fu|surv)?times?|life|lives|lifespan|duration|tenure|survival|follow up"
    r"|std|\w*(stunden|minuten|tage|wochen|monate|jahre|zyklen|kilometer|zeit|zeiten|dauer|laufleistung|lastwechsel))\b"
)
_CENSORED = re.compile(
    r"(right )?censored|(rechts ?)?zensiert|still (running|working|alive|in service)|(not|un) ?(yet )?failed"
    r"|no failure|survivor|l(ä|ae|a)uft noch|(noch )?nicht ausgefallen|kein ausfall|durchl(ä|ae)ufer|run ?out"
)
"""Needs no other word beside it."""
_RUNNING = re.compile(
    r"running|suspended|suspension|survived|alive|working|operating|in (service|operation|use)"
    r"|l(ä|ae|a)uft|laufend|(noch )?(in betrieb|intakt)|(ü|ue)berlebt|lebt|suspendiert"
)
_SOUND = re.compile(r"ok|okay|i ?o|in ordnung|active|aktiv|intact|s|c")
"""Also the words of an ordinary inspection."""
_FAILED = re.compile(
    r"failed|failure|fail|f|broken|dead|died|death|event|ausgefallen|ausfall|defekt|kaputt|gebrochen|bruch|tot"
    r"|verstorben|gestorben"
)
_FLAG_OF_AN_END = re.compile(rf"(is |has )?({_FAILED.pattern}|status|ereignis)( (flag|status|observed|indicator))?")
_FLAG_EITHER_WAY = re.compile(r"cens|censor|censoring|zensur|zensierung")
_STATE = re.compile(r"\b(status|state|zustand|f s|s f|f or s|censoring)\b")
_YES, _NO = {"1", "true", "yes", "y", "ja", "j"}, {"0", "false", "no", "n", "nein"}


@dataclass(frozen=True)
class Status:
    column: str
    marks: list[str]
    """What it holds for those that have not failed. Empty if the names leave that open."""


def statuses(numeric: Sequence[str], states: Mapping[str, Sequence[str]]) -> dict[str, Status]:
    """The `numeric` columns that have a status, with it. `states` has the levels of the columns that have few.

    If some are named like lifetimes, it belongs to those alone.
    """
    lifetimes = [name for name in numeric if _LIFETIME.search(_words(name))]
    found = [each for name, levels in states.items() if (each := _read(name, levels, timed=bool(lifetimes)))]
    status = max(found, key=lambda each: bool(each.marks), default=None)
    return {name: status for name in lifetimes or numeric if status and name != status.column}


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", text[:200]).lower()))


def _read(name: str, levels: Sequence[str], *, timed: bool) -> Status | None:
    """Beside a column that is not named like a lifetime, only the plainest words count."""
    title, words = _words(name), {level: _words(level) for level in levels}
    if set(words.values()) <= _YES | _NO:
        yes, no = ([level for level in levels if words[level] in answers] for answers in (_YES, _NO))
        if _CENSORED.fullmatch(flag := title.removeprefix("is ")):
            # A concentration that is "censored" is more likely below its limit.
            return Status(name, yes * timed) if yes else None
        if not (timed and yes and no):
            return None
        if _RUNNING.fullmatch(flag) or _FLAG_OF_AN_END.fullmatch(title):
            return Status(name, yes if _RUNNING.fullmatch(flag) else no)
        return Status(name, []) if _FLAG_EITHER_WAY.fullmatch(title) else None

    def those(*patterns: re.Pattern[str]) -> list[str]:
        return [level for level in levels if any(pattern.fullmatch(words[level]) for pattern in patterns)]

    running, failed = those(_CENSORED, _RUNNING, *[_SOUND] * (timed and bool(_STATE.search(title)))), those(_FAILED)
    if not (running and (failed or those(_CENSORED))):
        return None
    # A third word, such as "removed", may be a failure or not.
    return Status(name, running if len(running) + max(len(failed), 1) >= len(levels) else [])
