"""Raising alerts, each once, and closing those whose cause has gone."""

from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from qc.lots.models import Decision, Lot
from qc.trends.alerts.wording import sentence
from qc.trends.models import Alert, Stream, Study
from qc.trends.scorecards.recording import recent_signal
from samplestats.quality.suppliers.drift import THRESHOLD

NEWS_FOR = timedelta(days=30)
"""What happened before this, as in imported history, raises nothing."""


def review_lots(lots: QuerySet[Lot]) -> None:
    rejected = Lot.objects.decided().filter(pk__in=lots, decision=Decision.REJECT)
    _close(Alert.objects.filter(kind=Alert.Kind.REJECTED, subject_id__in=lots).exclude(subject_id__in=rejected))
    for lot in rejected.filter(decided_at__gte=timezone.now() - NEWS_FOR).select_related("part", "supplier"):
        cause = "a critical defect" if lot.critical else f"{lot.defective:,} of {lot.n:,} items defective"
        text = sentence("Lot {} of {} from {} was rejected, ", lot, lot.part, lot.supplier, rest=f"with {cause}.")
        _raise(Alert.Kind.REJECTED, lot, "", text, lot.decided_at or timezone.now())


def review_stream(stream: Stream) -> None:
    """An alert stays open after its stream recovers, unless a correction has taken the signal away."""
    if (signal := recent_signal(stream)) and signal.decided_at >= timezone.now() - NEWS_FOR:
        slipped = "Quality has slipped for {} from {}: recent lots are worse than the plan's good level."
        text = sentence(slipped, stream.part, stream.supplier)
        _raise(Alert.Kind.DRIFT, stream, str(signal.lot_id), text, signal.decided_at)
    for alert in _about(Alert.Kind.DRIFT, stream.pk).filter(closed_at=None):
        if not stream.scores.filter(lot=int(alert.occasion), drift__gte=THRESHOLD).exists():
            _close(Alert.objects.filter(pk=alert.pk))


def review_chart(study: Study, signal: str | None) -> None:
    """`signal` names the chart's latest, if it has any."""
    if signal is None:
        _close(_about(Alert.Kind.CHART, study.pk))
    else:
        _raise(Alert.Kind.CHART, study, signal[:300], sentence("{}: ", study, rest=study.summary), timezone.now())


def _raise(kind: Alert.Kind, subject: Lot | Stream | Study, occasion: str, text: str, at: datetime) -> None:
    about = _about(kind, subject.pk)
    _close(about.exclude(occasion=occasion))
    now = {"text": text, "closed_at": None}
    # One that a person has marked as seen stays closed.
    if not about.filter(occasion=occasion, closed_by=None).update(**now):
        new = {"team_id": subject.team_id, "page": subject.get_absolute_url(), "at": at, **now}
        Alert.objects.get_or_create(kind=kind, subject_id=subject.pk, occasion=occasion, defaults=new)


def _about(kind: Alert.Kind, subject_id: int) -> QuerySet[Alert]:
    return Alert.objects.filter(kind=kind, subject_id=subject_id)


def _close(alerts: QuerySet[Alert]) -> None:
    alerts.filter(closed_at=None).update(closed_at=timezone.now())
