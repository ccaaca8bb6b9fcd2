"""Asking for a report, and the job that makes it."""

import json
from dataclasses import dataclass, replace
from datetime import timedelta
from hashlib import sha256
from typing import IO, Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.formats import date_format

from analysis.dashboards.access import dashboard_for, pin_for
from analysis.dashboards.models import Dashboard, Link, Pin
from analysis.dashboards.sources import analyses, scorecards, studies
from analysis.dashboards.sources.exhibit import Exhibit, Wanted, still_there
from analysis.dashboards.tiles import Tile, tile_of
from analysis.reports.findings import Findings
from analysis.reports.toplines import Toplines
from analysis.runs.access import on_the_same_data, run_to_read, sees_rows
from analysis.runs.models import Run
from qc.trends.scorecards.periods import USUAL, Period
from qc.trends.studies.access import study_to_read
from samplestats import InputError
from samplewise.accounts.access import team_for
from samplewise.accounts.models import User
from samplewise.accounts.roles import READERS
from samplewise.documents.exports import export_kind, queue_export, start_export
from samplewise.documents.models import Export
from samplewise.errors import Conflict
from samplewise.jobs.models import ACTIVE, Queue
from surveys.questionnaire.translations import published, translations_of
from surveys.trends.tables.banners import release_of
from surveys.waves.access import wave_for
from surveys.waves.models import Wave

KINDS = ("analysis", "study", "wave", "dashboard", "pin", "scorecard")
DOCUMENTS, PICTURES = ("pdf", "xlsx"), ("svg", "png")
MOST_TOGETHER = 12
_QUICK_PINS, _QUICK_RESPONSES, _QUICK_TOGETHER = 20, 20_000, 4
_SHARED_FOR = timedelta(minutes=5)


@dataclass(frozen=True)
class _Subject:
    team_id: int
    name: str
    page: str
    with_rows: bool = False
    slow: bool = False

    @property
    def queue(self) -> Queue:
        return Queue.LONG if self.slow else Queue.SHORT


def start_report(*, by: User, kind: str, id: int, format: str, **options: Any) -> Export:
    """`options` are a dashboard's `period`, a picture's `chart`, a wave's `release`, `without_dont_know` and
    `language`, and for an analysis the ids of others on its data set to go `along` in one report, with that report's
    `title`, and whether its PDF has them `in_full`.

    Only an editor's report in full has row-level parts. The others are made to be handed on.
    """
    subject = _subject(by, kind, id, options)
    if format in PICTURES and kind in ("wave", "dashboard"):
        raise InputError("format", f"is {format}, which is for the chart of an analysis, study, scorecard or pin.")
    if options.get("along"):
        subject = _together(by, kind, id, format, subject, options)
    if options.get("period"):
        Period.named(options["period"])
    return start_export(
        full_report if subject.with_rows else open_report,
        id,
        by=by,
        team=subject.team_id,
        filename=f"{subject.name[:120]}.{format}",
        back=subject.page,
        queue=subject.queue,
        of=kind,
        format=format,
        **options,
    )


def _subject(by: User, kind: str, pk: int, options: dict[str, Any]) -> _Subject:
    if kind == "scorecard":
        card = _scorecard(team_for(by, pk, READERS).pk, options)
        return _Subject(pk, card.title, card.page)
    if kind == "wave":
        wave = wave_for(by, pk, READERS)
        if not (release_of(wave, options.get("release")) or wave.counted or wave.releases_made):
            raise Conflict(f"{wave} has no responses to report yet.")
        language = translations_of(published(wave.survey)).find(options.get("language", ""))
        name = ", ".join(filter(None, [wave.survey.name, wave.name, language]))
        return _Subject(wave.survey.team_id, name, wave.get_absolute_url(), slow=wave.counted > _QUICK_RESPONSES)
    if kind == "pin":
        pin = pin_for(by, pk, READERS)
        return _Subject(pin.dashboard.team_id, pin.title, pin.dashboard.get_absolute_url())
    if kind == "dashboard":
        return _of_dashboard(dashboard_for(by, pk, READERS))
    stored = run_to_read(by, pk) if kind == "analysis" else study_to_read(by, pk)
    if not stored.result_file:
        raise Conflict(f"{stored} has no result to report yet.")
    return _Subject(stored.team_id, str(stored), stored.get_absolute_url(), with_rows=sees_rows(by, stored.team_id))


def _together(by: User, kind: str, pk: int, format: str, subject: _Subject, options: dict[str, Any]) -> _Subject:
    if kind != "analysis" or format in PICTURES:
        raise InputError("along", "is for a PDF or a workbook of an analysis.")
    run, wanted = run_to_read(by, pk), {pk, *options["along"]}
    if len(wanted) > MOST_TOGETHER:
        raise InputError("along", f"makes {len(wanted)} analyses. A report takes {MOST_TOGETHER}.")
    if on_the_same_data(by, run).filter(pk__in=wanted).count() < len(wanted):
        raise InputError("along", "must name finished analyses of the same data set.")
    name, with_rows = options.get("title") or str(run.dataset or run), subject.with_rows and _in_full(format, options)
    return replace(subject, name=name, with_rows=with_rows, slow=len(wanted) > _QUICK_TOGETHER)


def _in_full(format: str, options: dict[str, Any]) -> bool:
    """Whether a report of several analyses has all of each. A workbook is there for the tables."""
    return format != "pdf" or bool(options.get("in_full"))


def _of_dashboard(dashboard: Dashboard) -> _Subject:
    slow = dashboard.pins.count() > _QUICK_PINS
    return _Subject(dashboard.team_id, dashboard.name, dashboard.get_absolute_url(), slow=slow)


@transaction.atomic
def shared_report(link: Link, format: str) -> Export:
    """One file serves all holders for a few minutes, so that they cannot fill a queue. Rearranging outdates it."""
    dashboard = Dashboard.objects.select_for_update(no_key=True).get(pk=link.dashboard_id)
    layout = json.dumps([dashboard.name, *dashboard.pins.values_list("pk", "title")])
    options = {
        "of": "dashboard",
        "format": format,
        "period": link.period,
        "layout": sha256(layout.encode()).hexdigest(),
    }
    fresh = Q(job__status__in=ACTIVE) | Q(job__finished_at__gt=timezone.now() - _SHARED_FOR)
    made = Export.objects.filter(fresh, kind=open_report.name, team=dashboard.team_id, subject_id=dashboard.pk)
    if export := made.filter(options=options).select_related("job").last():
        return export
    subject = _of_dashboard(dashboard)
    export = Export(team_id=subject.team_id, subject_id=dashboard.pk, options=options, back=subject.page)
    export.filename = f"{subject.name}.{format}"
    return queue_export(export, open_report, by=link.by, queue=subject.queue)


@export_kind("reports.open", for_readers=True)
def open_report(export: Export, file: IO[bytes]) -> None:
    _write(export, file, with_rows=False)


@export_kind("reports.full")
def full_report(export: Export, file: IO[bytes]) -> None:
    _write(export, file, with_rows=True)


def _write(export: Export, file: IO[bytes], *, with_rows: bool) -> None:
    footer = f"{export.team.name} · {date_format(timezone.localdate())}"
    report = _toplines(export, footer) if export.options["of"] == "wave" else _findings(export, footer, with_rows)
    if export.options["format"] in PICTURES and isinstance(report, Findings):
        report.write_chart(file, export.options["format"])
    elif export.options["format"] == "pdf":
        report.write_pdf(file)
    else:
        report.write_xlsx(file)


def _toplines(export: Export, footer: str) -> Toplines:
    wave, options = Wave.objects.select_related("survey").get(pk=export.subject_id), export.options
    release = release_of(wave, options.get("release"))
    return Toplines(wave, release, options.get("without_dont_know", False), options.get("language", ""), footer)


def _findings(export: Export, footer: str, with_rows: bool) -> Findings:
    options = export.options
    if options["of"] == "dashboard":
        dashboard = still_there(Dashboard.objects.all(), export.team_id, export.subject_id, "dashboard")
        period = Period.named(options.get("period") or dashboard.period)
        tiles = [tile_of(pin, period) for pin in dashboard.pins.all()]
        return Findings(dashboard.name, f"Figures {period.words} · aggregates only", footer, tiles, in_full=False)
    pks = sorted({export.subject_id, *options.get("along", [])})
    tiles = [_pinned(export)] if options["of"] == "pin" else [_stored(export, pk, with_rows) for pk in pks]
    exhibits = [tile.exhibit for tile in tiles if tile.exhibit]
    if not exhibits:
        raise Conflict(tiles[0].problem)
    if with_rows and any(exhibit.result.row_level or exhibit.withheld for exhibit in exhibits):
        footer += " · For editors: shows single records or small groups"
    if len(tiles) > 1:
        title, in_full = export.filename.rpartition(".")[0], _in_full(options["format"], options)
        return Findings(title, f"{len(tiles)} analyses", footer, tiles, in_full=in_full)
    if chart := options.get("chart", ""):
        exhibits[0].check_chart(chart)
        tiles = [replace(tiles[0], chart_name=chart)]
    return Findings(tiles[0].title, exhibits[0].about, footer, tiles, in_full=True)


def _scorecard(team_id: int, options: dict[str, Any]) -> Exhibit:
    wanted = Wanted(
        kind="scorecard", **{name: options[name] for name in ("supplier", "part", "listed") if name in options}
    )
    return scorecards.exhibit(team_id, scorecards.source(team_id, wanted), Period.named(options.get("period") or USUAL))


def _pinned(export: Export) -> Tile:
    if (pin := Pin.objects.filter(pk=export.subject_id).first()) is None:
        raise Conflict("This has been taken off its dashboard.")
    return tile_of(pin, Period.named(export.options.get("period") or pin.dashboard.period))


def _stored(export: Export, pk: int, with_rows: bool) -> Tile:
    team_id, always = export.team_id, Period.named("all")
    if export.options["of"] == "scorecard":
        exhibit = _scorecard(team_id, export.options)
    elif export.options["of"] == "study":
        exhibit = studies.exhibit(team_id, {"study": pk}, always)
    else:
        exhibit = analyses.of_run(still_there(Run.objects.all(), team_id, pk, "analysis"), always)
    return Tile(exhibit.title, exhibit if with_rows else exhibit.aggregated())
