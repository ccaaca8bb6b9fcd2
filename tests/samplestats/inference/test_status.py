import pandas as pd
import pytest

import samplestats
from samplestats.inference.fitting.status import by_name, statuses


@pytest.mark.parametrize(
    ("column", "name", "levels", "marks"),
    [
        ("Laufzeit (h)", "Zustand", ["ausgefallen", "Läuft", "läuft noch"], ["Läuft", "läuft noch"]),
        ("x", "outcome", ["FAILED", "Running"], ["Running"]),
        ("cycles", "State", ["F", "S"], ["S"]),
        ("km", "note", ["failed", "suspended"], ["suspended"]),
        ("hours", "note", ["censored"], ["censored"]),
        ("time", "status", ["0", "1"], ["0"]),
        ("TimeToFailure", "is_failed", ["False", "True"], ["False"]),
        ("Betriebsstunden", "zensiert", ["ja", "nein"], ["ja"]),
        ("time", "cens", ["0", "1"], []),
        ("lead", "censored", ["0", "1"], []),
        ("hours", "status", ["failed", "removed", "running"], []),
        ("diameter", "failed", ["0", "1"], None),
        ("diameter", "status", ["failed", "ok"], None),
        ("minutes", "sport", ["cycling", "running"], None),
        ("Durée", "État", ["en marche", "défaillant"], ["en marche"]),
        ("czas pracy", "uwagi", ["Działa", "awaria"], ["Działa"]),
        ("horas", "Estado del equipo", ["bien", "mal"], []),
        ("time", "status", ["1", "2"], []),
        ("meses", "activo", ["0", "1"], []),
        ("Vida útil", "x", ["bien", "mal"], []),
        ("life", "Type", ["F", "S"], []),
        ("life", "x", ["A", "D"], []),
        ("life", "x", ["0", "1"], []),
        ("life", "Supplier name", ["Acme", "Bolt"], None),
        ("survival", "sex", ["1", "2"], None),
        ("life", "x", ["A", "B"], None),
        ("life", "x", ["Oven 1", "Oven 2"], None),
        ("survival", "x", ["M", "f"], None),
        ("hours", "marital status", ["married", "single"], None),
        ("life satisfaction", "sex", ["F", "M"], None),
        ("hours", "sex", ["F", "M"], None),
        ("hours", "failed", ["1"], None),
        ("hours", "smoker", ["0", "1"], None),
    ],
)
def test_a_status_is_known_by_its_words_and_ordinary_columns_are_not(column, name, levels, marks):
    found = by_name([column], {name: levels})[column]

    assert (list(found[0].marks) if found else None) == marks


def test_a_stopped_test_is_known_in_any_language():
    data = pd.DataFrame({"x": [4, 7, None, 9, 12, 12], "line": [*"ABABAB"], "y": [*"甲甲乙甲乙乙"]})

    assert [(each.column, each.marks) for each in statuses(data, "x")] == [("y", ["乙"])]
    assert statuses(data.head(5), "x") == []


def test_the_finding_starts_with_a_warning_if_a_status_is_left_out_or_turned_round():
    data = pd.DataFrame({"hours": [4, 7, 9, 12, 12], "load": [3, 5, 4, 8, 6], "failed": [1, 1, 1, 0, 0]})

    def finding(column="hours", **marks):
        return samplestats.fit(data=data, column=column, distributions=["exponential"], resamples=0, **marks).summary

    assert finding().startswith('Warning: "failed" may mark censored rows')
    assert "wrong way round" in finding(right_censored="failed")
    assert "Warning" not in finding(right_censored="failed", censored_values=[0]) + finding("load") + finding(
        all_exact=True
    )
    assert "Warning" in samplestats.bayes_fit(data=data, column="hours", distribution="exponential", seed=1).summary
    models = {str(rate): {"distribution": "exponential", "fixed": {"rate": rate}} for rate in (0.1, 0.2)}
    assert "Warning" in samplestats.bayes_compare(data=data, column="hours", models=models, seed=1).summary


def test_a_limit_in_a_cell_is_refused_with_the_way_to_give_it():
    with pytest.raises(samplestats.InputError, match=r'row 2 has ">1200".*right_censored'):
        samplestats.fit(data=pd.DataFrame({"hours": ["412", ">1200", "951"]}), column="hours")
