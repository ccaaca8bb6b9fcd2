"""Choices that a later version gives other codes or other words."""

import pandas as pd
import pytest

from samplewise.tables import Table
from surveys.interviews.models import Response
from surveys.waves.models import Wave
from tests.surveys.household import new_wave
from tests.surveys.samples import small_xlsform


@pytest.fixture
def brought(bring):
    """Imports a wave whose `party` has these labels, coded from 1, each picked as often as given."""

    def run(name, counts, wording="Which party?"):
        codes = [code for code, count in enumerate(counts.values(), 1) for _ in range(count)]
        data = pd.DataFrame({"party": codes, "score": [code * 100 + at / 1000 for at, code in enumerate(codes)]})
        table = Table(data, labels={"party": wording}, value_labels={"party": dict(enumerate(counts, 1))})
        assert bring(table.to_parquet(), "poll.parquet", wave_name=name)["status"] == "done"

    return run


def shares(found, wave):
    rows = [row for row in found["estimates"] if row["wave"] == wave and row["count"]]
    return {found["labels"][str(row["level"])]: round(row["estimate"], 6) for row in rows}


def test_a_choice_is_followed_to_its_new_code(api, survey, brought, trend):
    brought("1", {"Red": 60, "Blue": 30, "Green": 10})
    brought("2", {"Blue": 30, "Red": 60, "Green": 10})

    found = trend("party")
    assert shares(found, "1") == shares(found, "2") == {"Red": 0.6, "Blue": 0.3, "Green": 0.1}
    assert found["breaks"][0]["differences"][0]["before"] == "Red (code 1), Blue (code 2)"
    word = {"question": "party", "reason": "Only the codes differ", "wave_from": "1", "wave_to": "2"}
    api.post(f"/api/v1/surveys/{survey}/comparable/", word, format="json")
    assert [row["estimate"] for row in trend("party")["changes"]] == pytest.approx([0, 0, 0])
    assert [row["n"] for row in trend("score", where="party:2")["estimates"]] == [60, 60]


def test_a_dropped_choice_is_not_taken_for_the_one_that_got_its_code(brought, trend):
    brought("1", {"Red": 60, "Blue": 30, "Green": 10})
    brought("2", {"Red": 60, "Green": 40})

    assert shares(trend("party"), "1") == {"Red": 0.6, "Blue": 0.3, "Green": 0.1}


def test_a_waves_tables_keep_the_words_that_it_asked(brought, waves, pages_as, editor):
    brought("1", {"Red": 60, "Blue": 40})
    brought("2", {"Purple": 60, "Blue": 40}, wording="Which movement?")

    page = pages_as(editor).get(f"/surveys/waves/{waves()['1']}/").text
    assert [words in page for words in ("Which party?", "Red", "Which movement?", "Purple")] == [1, 1, 0, 0]


def test_a_target_stays_with_its_choice(api, brought, trend, waves, pages_as, editor):
    brought("1", {"Red": 60, "Blue": 40})
    body = {"targets": {"party": {"Red": 70, "Blue": 30}}, "all_waves": True}
    api.put(f"/api/v1/waves/{waves()['1']}/weighting/", body, format="json")
    brought("2", {"Blue": 50, "Red": 50})

    found = trend("party")
    assert shares(found, "1") == shares(found, "2") == {"Red": 0.7, "Blue": 0.3}
    (grid,) = pages_as(editor).get(f"/surveys/waves/{waves()['1']}/weighting/").context["grids"]
    assert [(line.label, line.target, line.n) for line in grid.lines] == [("Blue", "30", 40), ("Red", "70", 60)]


def test_a_net_stays_with_its_choices(api, survey, brought, trend):
    brought("1", {"Red": 60, "Blue": 30, "Green": 10})
    net = {"question": "party", "nets": [{"label": "Left", "codes": ["1", "3"]}]}
    assert api.put(f"/api/v1/surveys/{survey}/groupings/", net, format="json").json()["nets"] == net["nets"]
    brought("2", {"Blue": 50, "Red": 30, "Green": 20})

    assert [shares(trend("party"), wave)["Left"] for wave in "12"] == [0.7, 0.5]
    assert api.get(f"/api/v1/surveys/{survey}/groupings/").json()[0]["nets"][0]["codes"] == ["2", "3"]


@pytest.mark.parametrize("labels", [["Bad", "Poor", "Fair", "Good"], ["Bad", None, None, "Good"]])
def test_a_mean_follows_a_reversed_scale(bring, trend, labels):
    for name, codes, words in (("1", [1, 2, 2, 2, 3, 4], labels), ("2", [4, 3, 3, 3, 2, 1], labels[::-1])):
        worded = {code: text or str(code) for code, text in enumerate(words, 1)}
        table = Table(pd.DataFrame({"rating": codes * 10}), value_labels={"rating": worded})
        bring(table.to_parquet(), "poll.parquet", wave_name=name)

    assert [row["estimate"] for row in trend("rating", statistic="mean")["estimates"]] == pytest.approx([16 / 6] * 2)


@pytest.mark.parametrize("asked", [{"by": "party"}, {"where": "party:1"}])
def test_a_change_in_the_split_or_filter_breaks_the_line(api, survey, brought, trend, asked):
    brought("1", {"Red": 60, "Blue": 40})
    brought("2", {"Red": 60, "Blue": 40}, wording="Which party did you once support?")

    found = trend("score", **asked)
    assert ([each["question"] for each in found["breaks"]], found["changes"]) == (["party"], [])
    word = {"question": "party", "reason": "Read alike", "wave_from": "1", "wave_to": "2"}
    api.post(f"/api/v1/surveys/{survey}/comparable/", word, format="json")
    assert trend("score", **asked)["changes"]


def test_a_question_reworded_during_a_wave_is_noted(api, survey, pages_as, editor):
    first = new_wave(api, survey, "One", small_xlsform([["integer", "age", "Age?"]]), [{"age": 30}, {"age": 40}])
    second = new_wave(api, survey, "Two", small_xlsform([["integer", "age", "Age next year?"]]), [{"age": 50}])
    Response.objects.filter(wave=second).update(wave=first)
    Wave.objects.get(pk=first).touch(counted=1)

    assert "The wording of age changed during One." in pages_as(editor).get(f"/surveys/waves/{first}/").text
