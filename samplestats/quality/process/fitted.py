"""A control chart's centre and limits, estimated from its baseline or taken as known."""

from dataclasses import dataclass

import numpy as np

from samplestats.core.display import figure
from samplestats.quality.process import counted, measured
from samplestats.quality.process.readings import Readings
from samplestats.quality.process.track import Track

SPREAD_CHARTS = ("individuals", "xbar_r", "xbar_s")


@dataclass(frozen=True)
class Fitted:
    track: Track
    center: float
    scale: dict[str, float | None]
    """Sigma or Laney's factor, under its name in a result."""
    rows: int
    spread: Track | None = None
    subgroups: list[object] | None = None
    notes: tuple[str, ...] = ()


def fit_measurements(
    readings: Readings,
    chart: str,
    column: str,
    baseline: int | None,
    center: float | None,
    sigma: float | None,
    smoothing: float,
) -> Fitted:
    center = readings.center(baseline) if center is None else center
    sigma = sigma or readings.sigma(baseline)
    track = measured.mean_track(readings, column, center, sigma)
    if chart == "ewma":
        track = measured.ewma_track(track, column, center, smoothing)
    spread = measured.spread_track(readings, sigma) if chart in SPREAD_CHARTS else None
    return Fitted(track, center, {"sigma": sigma}, len(readings.values), spread, readings.subgroups, readings.notes)


def fit_counts(tallies: counted.Tallies, baseline: int | None, center: float | None, sigma: float | None) -> Fitted:
    center = tallies.center(baseline) if center is None else center
    track, rows = tallies.track(center, baseline), len(tallies.counts)
    factor = counted.sigma_z(track, baseline)
    if tallies.chart == "laney_p":
        factor = sigma or factor
        return Fitted(counted.widened(track, 1 if factor is None else factor), center, {"sigma_z": factor}, rows)
    notes = []
    if factor and factor > 1.5:
        notes.append(
            f"The points move {figure(factor, 2)} times as much as sampling explains, so these limits are too tight "
            "for routine use. Laney's chart or the chart for single readings allows for that."
        )
    if 0 < np.mean(tallies.counts) < 2:
        notes.append("Counts this low are skewed, so false alarms are more common than the usual 1 in 370.")
    return Fitted(track, center, {}, rows, notes=tuple(notes))
