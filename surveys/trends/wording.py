"""A trend in plain sentences and cells."""

from collections import Counter
from dataclasses import dataclass

from django.utils.text import capfirst

from samplestats.core.display import figure
from surveys.questionnaire.models import Kind
from surveys.trends.breaks.finding import Break, crosses
from surveys.trends.figures.computing import Row
from surveys.trends.services import Trend

_MIRRORED = {"estimate": "estimate", "lower": "upper", "upper": "lower"}
_AGREEMENT = ("yes", "true", "support", "approve", "agree")


@dataclass(frozen=True)
class Words:
    """Writes one trend's figures: shares in percent and their changes in points, means as they are."""

    trend: Trend

    @property
    def shares(self) -> bool:
        return self.trend.query.statistic == "proportion"

    def value(self, row: Row, key: str = "estimate") -> str:
        return f"{row[key]:.1%}" if self.shares else self._plain(row[key], row)

    def interval(self, row: Row) -> str:
        if row["lower"] is not None and self.is_fixed(row):
            return "fixed by design"
        # Answers that are all alike say nothing of how far another sample would differ.
        if row["lower"] is None or row["lower"] == row["upper"]:
            return "no interval"
        return f"{self._plain(row['lower'], row)} to {self._plain(row['upper'], row)}"

    def is_fixed(self, row: Row) -> bool:
        """Whether it is a share that weighting targets or strata settle, so that no other sample would move it."""
        return self.shares and "wave_to" not in row and row["se"] == 0 and 1e-9 < row["estimate"] < 1 - 1e-9

    def change(self, row: Row) -> str:
        text = self._plain(row["estimate"], row)
        return f"+{text}" if row["estimate"] > 0 and text.strip("0.") else text

    def level(self, code: str | None) -> str:
        return "Mean" if code is None else self.trend.query.label_of(code)

    def group(self, code: str) -> str:
        return self.trend.query.by.label_of(code) if self.trend.query.by else ""

    def wave(self, at: int) -> str:
        return self.trend.waves[at].name

    def _plain(self, number: float, row: Row) -> str:
        if self.shares:
            text = f"{number * 100:.1f}"
        elif row["se"] and 1e-6 < row["se"] < 1e12:
            text = f"{number:,.{len(figure(row['se'] * 2, 1).partition('.')[2]) + (0.1 <= row['se'] * 2 < 10)}f}"
        else:
            text = figure(number)
        return text.replace("-", "−" if text.strip("-0.") else "")


def told_apart(labels: dict[str | None, str]) -> dict[str | None, str]:
    """A label that several codes share is followed by the code."""
    uses = Counter(labels.values())
    return {code: label if uses[label] == 1 else f"{label} ({code})" for code, label in labels.items()}


def is_clear(change: Row, among: int = 1) -> bool:
    """Whether it is beyond chance at 5%, allowing for having been picked from `among` changes."""
    return change["p_value"] is not None and change["p_value"] * among < 0.05


def main_level(trend: Trend, chosen: str = "") -> str | None:
    """The answer to lead with. It is never picked for having moved, which would make too much of chance."""
    if not trend.levels or chosen in trend.levels:
        return chosen if trend.levels else None
    if nets := [code for code in trend.levels if code in trend.query.nets]:
        return nets[0]
    labels, real = trend.query.question.labels, real_levels(trend) or trend.levels
    if agreeing := [code for code in real if labels.get(code, code).casefold() in _AGREEMENT and len(real) <= 3]:
        return agreeing[0]
    totals = dict.fromkeys(real, 0.0)
    for row in trend.estimates:
        if row["level"] in totals:
            totals[row["level"]] += (row["estimate"] or 0) * row["n"]
    return max(totals, key=lambda code: totals[code])


def real_levels(trend: Trend) -> list[str]:
    choices = trend.query.question.choices
    return [code for code in trend.levels if "mark" not in choices.get(code, {}) and code not in trend.query.nets]


def finding(trend: Trend, level: str | None) -> str:
    """The latest wave's news for one answer, or for the mean."""
    rows = [row for row in trend.estimates if row.get("level") == level and row["estimate"] is not None]
    if not rows:
        return ""
    words = Words(trend)
    latest = [row for row in rows if row["wave"] == rows[-1]["wave"]]
    changes = [row for row in trend.changes if row["wave_to"] == latest[0]["wave"]]
    subject = capfirst(subject_of(words, level))
    if trend.query.by:
        return _split_finding(words, subject, latest, [row for row in changes if row.get("level") == level])
    now = latest[0]
    stands = f"{words.value(now)} in {words.wave(now['wave'])}"
    change = next((row for row in changes if row.get("level") == level), None)
    if change is None or (words.is_fixed(now) and not change["se"]):
        alone = f"{subject} is at {stands} ({words.interval(now)}; n = {now['n']:,})."
        broken = next((each for each in trend.breaks if each.after == now["wave"] and not each.declared), None)
        return f"{alone} {_not_compared(words, broken)}" if broken else alone
    since = words.wave(change["wave_from"])
    if is_clear(change):
        first = f"{subject} {moved(words, change)} since {since}, to {stands}."
    else:
        first = f"{subject} is at {stands}, with no clear change since {since} ({amount(words, change)})."
    others = [row for row in changes if row is not change and is_clear(row, len(changes))]
    if not others or (len(real_levels(trend)) == 2 and trend.query.question.kind != Kind.CHOICES and is_clear(change)):
        return first
    largest = max(others, key=lambda row: abs(row["estimate"]))
    return f"{first} “{words.level(largest['level'])}” {moved(words, largest)}."


def long_run(trend: Trend, level: str | None) -> str:
    """What happened over all the waves, which small steps can hide."""
    words = Words(trend)
    for change in trend.overall:
        if change.get("level") == level:
            subject = subject_of(words, level)
            what = moved(words, change) if is_clear(change) else "shows no clear change"
            return f"From {words.wave(change['wave_from'])} to {words.wave(change['wave_to'])}, {subject} {what}."
    return ""


def comparison(trend: Trend, level: str | None) -> str:
    """The change between the two waves that were asked for."""
    words, (before, after) = Words(trend), trend.query.compare or (0, 0)
    if broken := crosses(trend.breaks, before, after):
        return _not_compared(words, broken)
    span, subject = f"From {words.wave(before)} to {words.wave(after)}", subject_of(words, level)
    if not (changes := [row for row in trend.compared if row.get("level") == level]):
        return f"{span} there are too few answers to compare."
    if trend.query.by:
        if not (clear := [row for row in changes if is_clear(row, len(changes))]):
            return f"{span}, no group stands out as having changed."
        largest = max(clear, key=lambda row: abs(row["estimate"]))
        return f"{span}, {subject} {moved(words, largest)} for “{words.group(largest['group'])}”."
    change = changes[0]
    what = moved(words, change) if is_clear(change) else f"shows no clear change ({amount(words, change)})"
    return f"{span}, {subject} {what}: {ends(words, change)}."


def subject_of(words: Words, level: str | None) -> str:
    return "the mean" if level is None else f"“{words.level(level)}”"


def ends(words: Words, change: Row) -> str:
    return f"from {words.value(change, 'estimate_from')} to {words.value(change, 'estimate_to')}"


def amount(words: Words, change: Row) -> str:
    return f"{words.change(change)}{' points' * words.shares}, {words.interval(change)}"


def _not_compared(words: Words, broken: Break) -> str:
    return f"The {broken.what} changed after {words.wave(broken.before)}, so no change is tested across that."


def _split_finding(words: Words, subject: str, latest: list[Row], changes: list[Row]) -> str:
    low, high = (pick(latest, key=lambda row: row["estimate"]) for pick in (min, max))
    sides = [f"{words.value(row)} for “{words.group(row['group'])}”" for row in (low, high)]
    spread = f"is at {sides[0]}" if len(latest) == 1 else f"runs from {sides[0]} to {sides[1]}"
    first = f"{subject} {spread} in {words.wave(low['wave'])}."
    if not changes:
        return first
    since = words.wave(changes[0]["wave_from"])
    if not (clear := [row for row in changes if is_clear(row, len(changes))]):
        return f"{first} No group stands out as having changed since {since}."
    largest = max(clear, key=lambda row: abs(row["estimate"]))
    return f"{first} For “{words.group(largest['group'])}” it {moved(words, largest)} since {since}."


def moved(words: Words, change: Row) -> str:
    rose = change["estimate"] > 0
    size = change if rose else change | {k: -change[v] for k, v in _MIRRORED.items()}
    by = words.change(size).removeprefix("+")
    return f"{'rose' if rose else 'fell'} {by}{' points' * words.shares} ({words.interval(size)})"
