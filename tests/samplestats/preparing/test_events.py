from datetime import datetime, time

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from samplestats import InputError
from samplestats.preparing.events import counts_per_period, waiting_times
from samplestats.preparing.observed import Hours

at = datetime.fromisoformat
BERLIN = Hours("Europe/Berlin")


def log(*times):
    return pd.DataFrame({"at": pd.to_datetime(list(times))})


def waits(data, hours):
    return waiting_times(data, "at", "minutes", hours)[0]["wait_minutes"].fillna(-1).tolist()


def test_nights_weekends_and_outages_are_gaps_and_a_quiet_day_is_a_zero():
    outage = [(at("2026-03-09 10:00"), at("2026-03-09 11:00"))]
    shop = Hours("UTC", time(9), time(17), range(1, 6), outage)
    days = {6: ["09:30", "16:00", "20:00"], 9: ["09:05", "11:30", "11:45"], 11: ["12:00"]}
    data = log(*(f"2026-03-{day:02} {clock}" for day, times in days.items() for clock in times))

    table, notes = counts_per_period(data, "at", "day", shop)

    assert waits(data, shop) == [-1, 390, -1, -1, 15, -1]
    assert table["count"].fillna(-1).tolist() == [2, -1, -1, -1, 0, 1]
    assert table["events_seen"].fillna(-1).tolist() == [2, -1, -1, 3, 0, 1]
    assert table["hours_observed"].tolist() == [8, 0, 0, 7, 8, 8]
    assert "Events outside the hours observed were left out: 1." in notes


def test_the_clocks_change_and_elapsed_time_does_not():
    spring = log("2026-03-29 01:50", "2026-03-29 03:10")
    autumn = log("2026-10-25 01:50", "2026-10-25 02:40", "2026-10-25 02:10", "2026-10-25 03:05")

    assert waits(spring, BERLIN) == [-1, 20]
    assert waits(autumn, BERLIN) == waits(autumn[::-1], BERLIN) == [-1, 50, 30, 55]
    assert counts_per_period(autumn, "at", "hour", BERLIN)[0]["count"].tolist() == [1, 1, 1, 1]
    for data, length in ((spring, 23), (autumn, 25)):
        assert counts_per_period(data, "at", "day", BERLIN)[0]["hours_observed"].tolist() == [length]


def test_a_time_that_cannot_be_placed_is_a_gap_or_a_refusal():
    unsure = log("2026-10-25 01:50", "2026-10-25 02:40", "2026-10-25 03:05")

    assert waits(unsure, BERLIN) == [-1, -1]
    assert counts_per_period(unsure, "at", "hour", BERLIN)[0]["count"].fillna(-1).tolist() == [1, -1, -1, 1]
    with pytest.raises(InputError, match="skipped 2026-03-29 02:30"):
        waits(log("2026-03-29 02:30"), BERLIN)


@example(0, 1, {7})
@example(1, 2, {7})
@settings(derandomize=True, deadline=None, max_examples=12)
@given(st.integers(0, 23), st.integers(0, 23), st.sets(st.integers(1, 7), min_size=1))
def test_hourly_counts_match_a_reading_of_the_clock_hour_by_hour(opens, closes, weekdays):
    hours = pd.date_range("2026-10-19", "2026-11-02", freq="h", tz="America/New_York", inclusive="left")
    since = hours.tz_localize(None) - pd.Timedelta(hours=opens)
    is_open = (since.hour < ((closes - opens) % 24 or 24)) & (since.day_of_week + 1).isin(weekdays)
    plan = Hours("America/New_York", time(opens), time(closes), weekdays)
    data = pd.DataFrame({"at": (hours + pd.Timedelta(minutes=30)).tz_convert("UTC")})

    table = counts_per_period(data, "at", "hour", plan)[0].dropna()

    assert table["period"].tolist() == hours[is_open].tolist()
    assert np.all(table["count"] == 1)
