import numpy as np
import pytest

from samplestats.surveys.field.duplicates import near_duplicates
from samplestats.surveys.field.interviewers import departures
from samplestats.surveys.field.speeding import speeders
from samplestats.surveys.field.straight_lining import straight_liners


def likert(rng, n, items, loading, lean=0):
    """Honest answers on five points, which agree because one attitude lies behind them."""
    latent = loading * rng.normal(size=(n, 1)) + np.sqrt(1 - loading**2) * rng.normal(size=(n, items))
    return np.digitize(latent + lean, [-1.3, -0.5, 0.3, 1.1])


@pytest.mark.parametrize("spread", [0.2, 0.5, 0.8])
def test_few_honest_interviews_are_too_fast(spread):
    rng = np.random.default_rng(1)
    answered = rng.integers(5, 40, 4000).astype(float)

    assert len(speeders(answered * rng.lognormal(2, spread, 4000), answered)) < 40


def test_a_rushed_interview_is_too_fast_and_a_short_route_is_not():
    answered = np.r_[4.0, np.full(99, 30.0)]
    seconds = answered * np.r_[10, 1.5, np.nan, np.random.default_rng(1).lognormal(np.log(10), 0.2, 97)]

    assert speeders(seconds, answered) == {1: pytest.approx(300, rel=0.1)}


@pytest.mark.parametrize(
    ("items", "loading", "lean"), [(5, 0.3, 0), (8, 0.6, 0), (6, 0.9, 0), (8, 0.7, 1.5), (20, 0.8, 0)]
)
def test_few_honest_people_straight_line(items, loading, lean):
    assert len(straight_liners(likert(np.random.default_rng(2), 4000, items, loading, lean))) < 40


def test_one_answer_throughout_is_flagged():
    codes = likert(np.random.default_rng(2), 300, 8, 0.5)
    codes[:15] = 2

    assert set(straight_liners(codes)) >= set(range(15))


@pytest.mark.parametrize(("items", "loading", "lean"), [(10, 0, 0), (20, 0.6, 0), (30, 0.95, 0), (40, 0.8, 2)])
def test_few_honest_interviews_are_twins(items, loading, lean):
    assert len(near_duplicates(likert(np.random.default_rng(3), 4000, items, loading, lean))) < 20


def test_copies_with_a_few_answers_changed_are_found():
    rng = np.random.default_rng(3)
    codes = likert(rng, 3000, 30, 0.5)
    codes[:20] = codes[20:40]
    for row in range(20):
        at = rng.choice(30, 2, replace=False)
        codes[row, at] = (codes[row, at] + 1) % 5

    twins = near_duplicates(codes)

    assert [(twins[row].row, twins[row].same) for row in range(20)] == [(row + 20, 28) for row in range(20)]


@pytest.mark.parametrize(("team", "effect"), [(4, 0), (10, 0.15), (10, 0.5)])
def test_an_honest_team_is_seldom_flagged_though_their_areas_differ(team, effect):
    rng, interviewer = np.random.default_rng(4), np.arange(team * 50) % team

    def flagged():
        return bool(
            departures(likert(rng, team * 50, 10, 0.5, rng.normal(0, effect, (team, 10))[interviewer]), interviewer)
        )

    assert sum(flagged() for _ in range(60)) <= 3


def test_an_interviewer_who_makes_an_answer_up_stands_out():
    rng, interviewer = np.random.default_rng(4), np.arange(400) % 8
    codes = likert(rng, 400, 10, 0.5)
    codes[(interviewer == 5) & (rng.random(400) < 0.7), 3] = 4

    assert [(each.interviewer, each.question, each.answer) for each in departures(codes, interviewer)] == [(5, 3, 4)]
