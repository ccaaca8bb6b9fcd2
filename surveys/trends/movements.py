"""What really changed between two finished waves, across all questions."""

from dataclasses import dataclass, replace
from itertools import pairwise

from django.utils.text import capfirst

from samplestats import InputError
from samplestats.core.multiplicity import by_family
from surveys.questionnaire.codebook import Entry
from surveys.questionnaire.models import Kind
from surveys.trends.breaks.finding import Break, crosses
from surveys.trends.figures.computing import Row
from surveys.trends.notes import notes_on
from surveys.trends.query import CODED, leading_statistic
from surveys.trends.services import Reading, Trend
from surveys.trends.wording import Words, amount, ends, main_level, moved, subject_of
from surveys.waves.models import Wave
from surveys.waves.periods import seasons_differ, year_before

ALPHA = 0.05


@dataclass(frozen=True)
class Movement:
    name: str
    trend: Trend
    change: Row
    """The one that tells the question's story."""
    p_adjusted: float

    @property
    def words(self) -> Words:
        return Words(self.trend)

    @property
    def sentence(self) -> str:
        words, change = self.words, self.change
        subject = capfirst(subject_of(words, change.get("level")))
        if self.p_adjusted < ALPHA:
            return f"{subject} {moved(words, change)}, {ends(words, change)}."
        return f"{subject} went {ends(words, change)} ({amount(words, change)}), which could be chance."


@dataclass(frozen=True)
class Changes:
    before: Wave
    after: Wave
    real: list[Movement]
    """The clearest first."""
    steady: list[Movement]
    broken: list[tuple[str, Entry, Break]]
    untested: list[tuple[str, Entry]]
    """Asked in one of the waves, with too few answers, or fixed by the weighting."""
    tests: int
    year_before: Wave | None
    """The comparison to offer, if the two are from different seasons."""
    notes: list[str]

    @property
    def seasons_differ(self) -> bool:
        return seasons_differ(self.before, self.after)

    @property
    def summary(self) -> str:
        span, tested = f"between {self.before.name} and {self.after.name}", len(self.real) + len(self.steady)
        if not tested:
            return f"No question can be compared {span}."
        questions = f"{tested} question{'s' * (tested > 1)}"
        if not self.real:
            return f"Nothing moved by more than chance {span}, in {questions}."
        return f"{len(self.real)} of {questions} really moved {span}."


def finished_waves(reading: Reading) -> list[Wave]:
    return [wave for wave in reading.waves if wave.counted and not wave.provisional]


def what_changed(
    reading: Reading, *, wave_from: str = "", wave_to: str = "", without_dont_know: bool = False
) -> Changes | None:
    """Between the last two finished waves, unless others are named. None if there are not two."""
    finished = finished_waves(reading)
    if len(finished) < 2:
        return None
    wave_to = wave_to or finished[-1].name
    earlier = [wave.name for wave, following in pairwise(finished) if following.name == wave_to]
    first, last = reading.pair(wave_from or next(iter(earlier), finished[1].name), wave_to)
    waves = reading.waves[first : last + 1]
    for parameter, wave in (("wave_from", waves[0]), ("wave_to", waves[-1])):
        if wave not in finished:
            raise InputError(parameter, f"is {wave.name}, which is still open or has no responses. Choose another.")
    entries = [entry for entry in reading.questions if entry.kind in CODED]
    queries = [
        reading.query(
            question=reading.name_of(each), statistic=leading_statistic(each), without_dont_know=without_dont_know
        )
        for each in entries
    ]
    trends = reading.trends([replace(query, compare=(0, len(waves) - 1)) for query in queries], waves)
    return ranked(reading, waves, [trend for trend in trends if trend])


def ranked(reading: Reading, waves: list[Wave], trends: list[Trend]) -> Changes:
    families = [(trend, tests) for trend in trends if (tests := _tests(trend))]
    adjusted = by_family([[row["p_value"] for row in tests] for _, tests in families])
    found = [
        movement
        for (trend, tests), p_values in zip(families, adjusted, strict=True)
        if (movement := _movement(reading, trend, tests, p_values))
    ]
    found.sort(key=lambda each: (each.p_adjusted, -abs(each.change["statistic"])))
    told = {each.trend.query.question.variable_id for each in found}
    broken, untested = [], []
    for trend in trends:
        entry, asked = trend.query.question, [trend.facts[at]["answered"] for at in (0, -1)]
        if all(asked) and (between := crosses(trend.breaks, 0, len(waves) - 1)):
            broken.append((reading.name_of(entry), entry, between))
        elif any(asked) and entry.variable_id not in told:
            untested.append((reading.name_of(entry), entry))
    offered = year_before(waves[-1], finished_waves(reading))
    notes = notes_on([(waves[at], t.facts[at]) for t in trends[:1] for at in (0, -1)], None, editor=reading.editor)
    return Changes(
        before=waves[0],
        after=waves[-1],
        real=[each for each in found if each.p_adjusted < ALPHA],
        steady=[each for each in found if each.p_adjusted >= ALPHA],
        broken=broken,
        untested=untested,
        tests=sum(len(tests) for _, tests in families),
        year_before=offered if seasons_differ(waves[0], waves[-1]) else None,
        notes=[*notes, *(doubt for trend in trends for doubt in trend.doubts)],
    )


def _tests(trend: Trend) -> list[Row]:
    """The two answers to a yes-or-no question mirror each other, and are one test."""
    query = trend.query
    tests = [row for row in trend.tested if row["p_value"] is not None]
    if len(tests) == 2 and query.question.kind != Kind.CHOICES and not query.nets:
        return [row for row in tests if row["level"] == main_level(trend)] or tests[:1]
    return tests


def _movement(reading: Reading, trend: Trend, tests: list[Row], p_values: list[float]) -> Movement | None:
    """The leading answer if it moved, and otherwise the one that moved most clearly."""
    shown = [(p, row) for p, row in zip(p_values, tests, strict=True) if row in trend.compared]
    if not shown:
        return None
    leading = main_level(trend)
    _, change = min(shown, key=lambda each: (each[0] >= ALPHA or each[1].get("level") != leading, each[1]["p_value"]))
    return Movement(reading.name_of(trend.query.question), trend, change, min(p for p, _ in shown))
