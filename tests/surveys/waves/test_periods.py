from datetime import date

import pytest

from surveys.waves.models import Wave
from surveys.waves.periods import seasons_differ, year_before


@pytest.mark.parametrize(
    ("one", "other", "differ"),
    [
        ("Q1 2024", "Q2 2024", True),
        ("Q1 2024", "2025-02", False),
        ("Dec 2023", "January 2024", False),
        ("Spring 2024", "Autumn 2024", True),
        ("2023", "2024", False),
        ("Wave 1", "Wave 2", False),
    ],
)
def test_names_tell_the_season(one, other, differ):
    assert seasons_differ(Wave(name=one), Wave(name=other)) is differ


def test_the_year_before_is_found_by_dates_too():
    days = [date(2024, 2, 20), date(2024, 9, 1), date(2025, 3, 10), date(2025, 6, 10)]
    waves = [Wave(name=f"Wave {at}", starts_on=day) for at, day in enumerate(days)]

    assert year_before(waves[2], waves) is waves[0]
    assert year_before(waves[3], waves) is None
