"""What a manager should know now, across all areas and the most important first. It needs no set-up."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import IntEnum
from itertools import groupby

from django.db.models import Count, Max, QuerySet
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format

from qc.lots.finding import narrowed
from qc.lots.models import Lot
from qc.trends.alerts.services import alerts_of
from qc.trends.alerts.wording import sentence
from qc.trends.models import Alert, Study
from qc.trends.scorecards.cards import Card
from qc.trends.scorecards.periods import USUAL, Period
from samplestats.quality.plans.wording import counted
from samplewise.accounts.models import Team, User
from samplewise.accounts.roles import EDITORS
from surveys.fieldwork.progress.services import even_pace, waves_in_the_field
from surveys.questionnaire.access import surveys_of
from surveys.trends.movements import what_changed
from surveys.trends.services import read_survey
from surveys.waves.periods import period_of

_SURVEYS, _OF_A_RANK, _NAMED_LOTS = 5, 3, 5
_NEWS_FOR = timedelta(days=120)


class Rank(IntEnum):
    """What waits for the manager comes before what is going wrong, and that before what is merely so."""

    AWAITING = 1
    DRIFT = 2
    MOVED = 3
    BEHIND = 4
    STILL_DRIFTING = 5
    WATCH = 6
    FIELDWORK = 7
    REJECTED = 8
    MOVED_LONG_AGO = 9


_LOOKS = {
    Rank.AWAITING: ("error", "hand"),
    Rank.DRIFT: ("warning", "triangle-alert"),
    Rank.MOVED: ("info", "chart-line"),
    Rank.BEHIND: ("warning", "timer"),
    Rank.STILL_DRIFTING: ("warning", "trending-up"),
    Rank.WATCH: ("warning", "eye"),
    Rank.REJECTED: ("neutral", "package-x"),
    Rank.FIELDWORK: ("success", "radio"),
    Rank.MOVED_LONG_AGO: ("neutral", "chart-line"),
}


@dataclass(frozen=True)
class Item:
    rank: Rank
    topic: str
    about: str
    text: str
    page: str
    """The path of the evidence."""
    alert: int | None = None
    """The id of the alert behind it, which an editor can mark as seen."""

    @property
    def tone(self) -> str:
        return _LOOKS[self.rank][0]

    @property
    def icon(self) -> str:
        return _LOOKS[self.rank][1]


@dataclass(frozen=True)
class Tally:
    name: str
    count: int
    hint: str
    page: str | None


@dataclass(frozen=True)
class Briefing:
    items: list[Item]
    tallies: list[Tally]
    """Only for the areas that the team works in."""
    open_alerts: int


def briefing_for(by: User, team: Team) -> Briefing:
    editor, alerts = by.role_in(team.pk) in EDITORS, alerts_of(by, team.pk)
    items: list[Item] = []
    tallies: list[Tally] = []
    if surveys_of(by, team.pk).exists():
        moved, fieldwork = list(_movements(by, team)), list(_fieldwork(by, team, editor))
        news = [each for each in moved if each.rank == Rank.MOVED]
        items += [*moved, *fieldwork]
        tallies += [
            _tally("Moved in the polls", len(news), "question", "by more than chance", reverse("surveys:list")),
            _in_the_field(fieldwork),
        ]
    if team.lots.exists() or Study.objects.filter(team=team).exists():
        waiting = narrowed(team.lots.visible(), show="attention")
        drifting, tally = _drifting(team, alerts)
        # A rejected lot that awaits its disposition is told of once, as awaiting it.
        rejected = alerts.filter(kind=Alert.Kind.REJECTED).exclude(subject_id__in=waiting.values("pk"))
        awaiting = _tally("Awaiting a decision", waiting.count(), "lot", "held or rejected", None)
        if editor and awaiting.count:
            items.append(item := _awaiting(waiting, awaiting.count))
            awaiting = replace(awaiting, page=item.page)
        items += [*drifting, *(_of_alert(Rank.REJECTED, each) for each in rejected[:_OF_A_RANK])]
        tallies += [tally, awaiting]
    ranks = groupby(sorted(items, key=lambda each: each.rank), lambda each: each.rank)
    return Briefing([each for _, alike in ranks for each in list(alike)[:_OF_A_RANK]], tallies, alerts.count())


def _tally(name: str, count: int, noun: str, which: str, page: str | None) -> Tally:
    return Tally(name, count, f"{noun}{pluralize(count)}, {which}", page)


def _day(moment: datetime | None) -> str:
    return date_format(timezone.localdate(moment))


def _of_alert(rank: Rank, alert: Alert) -> Item:
    return Item(rank, alert.get_kind_display(), _day(alert.at), alert.text, alert.page, alert.pk)


def _awaiting(lots: QuerySet[Lot], count: int) -> Item:
    oldest = list(lots.select_related("part", "supplier").order_by("opened_at")[:_NAMED_LOTS])
    if count == 1:
        lot = oldest[0]
        text = sentence("Lot {} of {} from {} awaits an editor.", lot, lot.part, lot.supplier)
        page = lot.get_absolute_url()
    else:
        named = ", ".join(map(str, oldest)) + (", …" if count > _NAMED_LOTS else ".")
        text, page = f"{count:,} lots await an editor: {named}", reverse("lots:list", query={"show": "attention"})
    return Item(Rank.AWAITING, "Needs a decision", f"open since {_day(oldest[0].opened_at)}", text, page)


def _drifting(team: Team, alerts: QuerySet[Alert]) -> tuple[list[Item], Tally]:
    """What still drifts once its alert has been seen stays on the list, lower down."""
    card = Card(team.pk, Period.named(USUAL))
    streams = card.drifting
    charts = list(Study.objects.filter(team=team, signalling=True).order_by("-updated_at"))
    unseen = list(alerts.exclude(kind=Alert.Kind.REJECTED))
    said = [(f"signalled on {_day(s.drifted_at)}", f"{s} has not recovered.", s.get_absolute_url()) for s in streams]
    said += [(each.name, each.summary, each.get_absolute_url()) for each in charts]
    told = {each.page for each in unseen}
    items = [_of_alert(Rank.DRIFT, each) for each in unseen]
    items += [Item(Rank.STILL_DRIFTING, "Still drifting", *each) for each in said if each[2] not in told]
    items += [
        Item(
            Rank.WATCH,
            "Worth watching",
            f"{way:.0%} of the way to a signal",
            f"{s} may be slipping.",
            s.get_absolute_url(),
        )
        for s, way in card.watched.items()
    ]
    counts = {"supplied part": len(streams), "control chart": len(charts)}
    kinds = [counted(count, noun) for noun, count in counts.items() if count]
    hint = ", ".join(kinds or ["no signal"]) + (f"; {len(card.watched):,} to watch" if card.watched else "")
    page = reverse("studies:list" if len(charts) > len(streams) else "scorecards:suppliers")
    return items, Tally("Drifting", len(said), hint, page)


def _movements(by: User, team: Team) -> Iterator[Item]:
    """Of the surveys with the latest waves, the clearest first. Their estimates are cached."""
    surveys = surveys_of(by, team.pk).annotate(latest=Max("waves__pk"), held=Count("waves", distinct=True))
    found = [
        (survey, changes, movement)
        for survey in surveys.filter(held__gt=1).order_by("-latest")[:_SURVEYS]
        if (changes := what_changed(read_survey(by, survey.pk)))
        for movement in changes.real
    ]
    for survey, changes, movement in sorted(found, key=lambda each: each[2].p_adjusted):
        ended = dates[1] if (dates := period_of(changes.after)) else timezone.localdate(changes.after.created_at)
        caveats = ["different seasons"] * changes.seasons_differ + ["opt-in"] * changes.after.opt_in
        caveats += ["perhaps through a change of answers offered"] * bool(movement.trend.doubts)
        yield Item(
            Rank.MOVED if timezone.localdate() - ended < _NEWS_FOR else Rank.MOVED_LONG_AGO,
            "Moved",
            ", ".join([survey.name, f"{changes.before.name} to {changes.after.name}", *caveats]),
            f"{movement.trend.query.question.title[:140]} — {movement.sentence}",
            reverse("surveys:trend", args=[survey.pk], query={"question": movement.name}),
        )


def _fieldwork(by: User, team: Team, editor: bool) -> Iterator[Item]:
    for each in waves_in_the_field(by, team)["fielded"]:
        wave, flagged = each["wave"], each["flagged"] if editor else 0
        behind = wave.counted < (even_pace(wave, timezone.localdate()) or 0)
        yield Item(
            Rank.BEHIND if behind else Rank.FIELDWORK,
            "Fieldwork is behind" if behind else "In the field",
            f"{wave.survey.name}, {wave.name}",
            each["finding"] + (f" {counted(flagged, 'interview')} to review." if flagged else ""),
            reverse("fieldwork:progress", args=[wave.pk]) if editor else wave.get_absolute_url(),
        )


def _in_the_field(waves: list[Item]) -> Tally:
    behind = f"{sum(each.rank == Rank.BEHIND for each in waves) or 'none'} behind pace"
    return _tally("In the field", len(waves), "open wave", behind, waves[0].page if waves else None)
