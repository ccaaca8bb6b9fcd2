import csv
import io

import pandas as pd
import pytest
from django.http import Http404
from django.template import engines
from django_cotton.compiler_regex import CottonCompiler

from samplestats import Result
from samplewise.methods.results import table_download, without_rows

RESULT = Result(
    summary="<i>North</i> is slowest.",
    values={"n": 3},
    tables={
        "groups": pd.DataFrame({"=group": ["=1+1", " @x", "Ærø", *["a"] * 60], "mean": [-1 / 3, None, 2, *[0] * 60]}),
        "outliers": pd.DataFrame({"who": ["Ada"]}),
    },
    notes=["Few rows."],
    draw=lambda: {"dots": {"title": "Every person"}},
    row_level=["outliers", "dots"],
)


def drawn(tag):
    return engines["django"].from_string(CottonCompiler().process(tag)).render({"result": RESULT})


def test_row_level_parts_appear_only_when_asked_for():
    hidden, shown = drawn('<c-result :result="result" />'), drawn('<c-result :result="result" with_rows />')

    assert [part in hidden for part in ("Ada", "Every person", "Ærø", "<i>North")] == [False, False, True, False]
    assert [part in shown for part in ("Ada", "Every person")] == [True, True]
    with pytest.raises(Http404):
        table_download(without_rows(RESULT), "outliers")


def test_a_download_is_whole_and_unrounded_and_holds_no_formula():
    rows = list(csv.reader(io.StringIO(table_download(RESULT, "groups").getvalue().decode("utf-8-sig"))))

    assert rows[:4] == [["'=group", "mean"], ["'=1+1", repr(-1 / 3)], ["' @x", ""], ["Ærø", "2"]]
    assert len(rows) == 64


def test_counts_have_separators_and_a_fifth_digit_only_tells_headline_figures_apart():
    values = {"n": 1494, "min": 2019.0, "estimate": 1132.62, "mode": 1132.7, "lower": 905.0, "upper": 1400.5}

    def shown(*headline):
        return [each.text for each in Result(summary="", values=values, headline=headline).shown_values().values()][:3]

    assert (shown("estimate"), shown("estimate", "mode")[2]) == (["1,494", "2019", "1,133"], "1,132.6")


def test_a_ratio_and_its_limits_share_their_decimals():
    table = pd.DataFrame({"ratio": [1.038123], "ratio_lower": [1.027234], "ratio_upper": [1.049912]})

    assert Result(summary="", tables={"t": table}).shown_table("t").rows == [["1.038", "1.027", "1.050"]]


def test_notes_come_before_the_charts():
    page = drawn('<c-result :result="result" with_rows />')

    assert page.index("is slowest") < page.index("Few rows.") < page.index("Every person")
